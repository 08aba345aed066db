<?xml version="1.0" encoding="utf-8"?>
<testsuites>
	<testsuite name="cart" time="0.006154" disabled="0" errors="0" tests="4" failures="2" skipped="1" hostname="demo">
		<testcase name="loads" time="0.001357" classname="test"/>
		<testcase name="adds up" time="0.001993" classname="test" failure="Expected values to be strictly equal:4 !== 3">
			<failure type="testCodeFailure" message="Expected values to be strictly equal:4 !== 3">
Error [ERR_TEST_FAILURE]: Expected values to be strictly equal:

4 !== 3

    at async Promise.all (index 0) {
  code: 'ERR_TEST_FAILURE',
  failureType: 'testCodeFailure',
  cause: AssertionError [ERR_ASSERTION]: Expected values to be strictly equal:
  
  4 !== 3
  
      at TestContext.&lt;anonymous> (/project/node/cart.test.js:6:12)
      at Test.runInAsyncScope (node:async_hooks:206:9)
      at Test.run (node:internal/test_runner/test:796:25)
      at Suite.processPendingSubtests (node:internal/test_runner/test:526:18)
      at Test.postRun (node:internal/test_runner/test:889:19)
      at Test.run (node:internal/test_runner/test:835:12)
      at async Promise.all (index 0)
      at async Suite.run (node:internal/test_runner/test:1135:7)
      at async Test.processPendingSubtests (node:internal/test_runner/test:526:7) {
    generatedMessage: true,
    code: 'ERR_ASSERTION',
    actual: 4,
    expected: 3,
    operator: 'strictEqual'
  }
}
			</failure>
		</testcase>
		<testcase name="has a first item" time="0.000293" classname="test" failure="Cannot read properties of undefined (reading '0')">
			<failure type="testCodeFailure" message="Cannot read properties of undefined (reading '0')">
[Error [ERR_TEST_FAILURE]: Cannot read properties of undefined (reading '0')] {
  code: 'ERR_TEST_FAILURE',
  failureType: 'testCodeFailure',
  cause: TypeError [Error]: Cannot read properties of undefined (reading '0')
      at exports.first (/project/src/cart.js:2:37)
      at TestContext.&lt;anonymous> (/project/node/cart.test.js:9:5)
      at Test.runInAsyncScope (node:async_hooks:206:9)
      at Test.run (node:internal/test_runner/test:796:25)
      at Suite.processPendingSubtests (node:internal/test_runner/test:526:18)
      at Test.postRun (node:internal/test_runner/test:889:19)
      at Test.run (node:internal/test_runner/test:835:12)
      at async Suite.processPendingSubtests (node:internal/test_runner/test:526:7)
}
			</failure>
		</testcase>
		<testcase name="later" time="0.000190" classname="test">
			<skipped type="skipped" message="true"/>
		</testcase>
	</testsuite>
	<!-- tests 4 -->
	<!-- suites 1 -->
	<!-- pass 1 -->
	<!-- fail 2 -->
	<!-- cancelled 0 -->
	<!-- skipped 1 -->
	<!-- todo 0 -->
	<!-- duration_ms 156.320131 -->
</testsuites>
