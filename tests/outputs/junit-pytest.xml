<?xml version="1.0" encoding="utf-8"?><testsuites name="pytest tests"><testsuite name="pytest" errors="0" failures="2" skipped="1" tests="5" time="0.070" timestamp="2026-12-25T11:59:53.099593+00:00" hostname="demo"><testcase classname="tests.test_cart" name="test_load" time="0.001" /><testcase classname="tests.test_cart" name="test_total" time="0.001"><failure message="assert 4 == 3&#10; +  where 4 = total([1, 2])">def test_total():
        print("7 passed in 0.01s")
&gt;       assert total([1, 2]) == 3
E       assert 4 == 3
E        +  where 4 = total([1, 2])

tests/test_cart.py:12: AssertionError</failure></testcase><testcase classname="tests.test_cart" name="test_parse[{}]" time="0.001" /><testcase classname="tests.test_cart" name="test_parse[a - b]" time="0.001"><failure message="json.decoder.JSONDecodeError: Expecting value: line 1 column 1 (char 0)">text = 'a - b'

    @pytest.mark.parametrize("text", ["{}", "a - b"])
    def test_parse(text):
&gt;       assert load(text) == {}
               ^^^^^^^^^^

tests/test_cart.py:17: 
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 
shop/cart.py:9: in load
    return json.loads(text)
           ^^^^^^^^^^^^^^^^
/usr/lib/python3.11/json/__init__.py:346: in loads
    return _default_decoder.decode(s)
           ^^^^^^^^^^^^^^^^^^^^^^^^^^
/usr/lib/python3.11/json/decoder.py:337: in decode
    obj, end = self.raw_decode(s, idx=_w(s, 0).end())
               ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
_ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 

self = &lt;json.decoder.JSONDecoder object at 0x7f91a9beecd0&gt;, s = 'a - b', idx = 0

    def raw_decode(self, s, idx=0):
        """Decode a JSON document from ``s`` (a ``str`` beginning with
        a JSON document) and return a 2-tuple of the Python
        representation and the index in ``s`` where the document ended.
    
        This can be used to decode a JSON document from a string that may
        have extraneous data at the end.
    
        """
        try:
            obj, end = self.scan_once(s, idx)
        except StopIteration as err:
&gt;           raise JSONDecodeError("Expecting value", s, err.value) from None
E           json.decoder.JSONDecodeError: Expecting value: line 1 column 1 (char 0)

/usr/lib/python3.11/json/decoder.py:355: JSONDecodeError</failure></testcase><testcase classname="tests.test_cart" name="test_later" time="0.000"><skipped type="pytest.skip" message="unconditional skip">/project/tests/test_cart.py:20: unconditional skip</skipped></testcase></testsuite></testsuites>