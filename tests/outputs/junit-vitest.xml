<?xml version="1.0" encoding="UTF-8" ?>
<testsuites name="vitest tests" tests="4" failures="2" errors="0" time="0.013293378">
    <testsuite name="vi/cart.test.mjs" timestamp="2026-12-25T11:59:50.434Z" hostname="demo" tests="4" failures="2" errors="0" skipped="1" time="0.013293378">
        <testcase classname="vi/cart.test.mjs" name="cart &gt; loads" time="0.001810849">
        </testcase>
        <testcase classname="vi/cart.test.mjs" name="cart &gt; adds up" time="0.007477824">
            <failure message="expected 4 to be 3 // Object.is equality" type="AssertionError">
AssertionError: expected 4 to be 3 // Object.is equality

- Expected
+ Received

- 3
+ 4

 ❯ vi/cart.test.mjs:6:27
            </failure>
        </testcase>
        <testcase classname="vi/cart.test.mjs" name="cart &gt; has a first item" time="0.001127596">
            <failure message="Cannot read properties of undefined (reading &apos;0&apos;)" type="TypeError">
TypeError: Cannot read properties of undefined (reading &apos;0&apos;)
 ❯ exports.first src/cart.js:2:37
 ❯ vi/cart.test.mjs:9:5
            </failure>
        </testcase>
        <testcase classname="vi/cart.test.mjs" name="cart &gt; later" time="0">
            <skipped/>
        </testcase>
    </testsuite>
</testsuites>
