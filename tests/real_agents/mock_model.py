"""A scripted model on loopback, for three wire protocols. It logs every request."""

import json
import threading
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from typing import NamedTuple

SUBAGENT = "SUBAGENT-SCRIPT"  # In a first message, this selects the subagent's script.
SUMMARY = "Work on the calculator goes on."  # the answer to every side request
_ids = count(1)


class Reply(NamedTuple):
    """A tool call if `tool` is set, otherwise a last message. A call may come with words too."""

    tool: str = ""
    arguments: dict | str = ""  # a string for a free-form tool
    text: str = ""
    namespace: str = ""
    tokens: int = 1000  # the context size to report
    trouble: str = ""  # "no credit", or "hang"
    before: Callable[[], object] = lambda: None  # runs when the agent asks for this reply


def _stream(events):
    lines = (
        (f"event: {event['type']}\n" if "type" in event else "") + f"data: {json.dumps(event)}\n\n"
        for event in events
    )
    return "text/event-stream", "".join(lines)


def _plain(value):
    return "application/json", json.dumps(value)


def anthropic(path, body, reply):
    number = next(_ids)
    usage = {"input_tokens": reply.tokens, "output_tokens": 20}
    message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "usage": usage}
    message |= {"model": body.get("model"), "content": []}
    blocks = [({"type": "text", "text": ""}, {"type": "text_delta", "text": reply.text})]
    if reply.tool:
        call = {"type": "tool_use", "id": f"toolu_{number}", "name": reply.tool, "input": {}}
        arguments = {"type": "input_json_delta", "partial_json": json.dumps(reply.arguments)}
        blocks = [*blocks[: bool(reply.text)], (call, arguments)]
    content = [
        event | {"index": index}
        for index, (block, delta) in enumerate(blocks)
        for event in (
            {"type": "content_block_start", "content_block": block},
            {"type": "content_block_delta", "delta": delta},
            {"type": "content_block_stop"},
        )
    ]
    stop = {"stop_reason": "tool_use" if reply.tool else "end_turn"}
    if not body.get("stream"):
        return _plain(message | stop | {"content": [{"type": "text", "text": reply.text}]})
    return _stream(
        [
            {"type": "message_start", "message": message},
            *content,
            {"type": "message_delta", "delta": stop, "usage": usage},
            {"type": "message_stop"},
        ]
    )


def responses(path, body, reply):
    number = next(_ids)
    call = {"call_id": f"call_{number}", "name": reply.tool}
    call |= {"namespace": reply.namespace} if reply.namespace else {}
    content = [{"type": "output_text", "text": reply.text}]
    words = {"type": "message", "id": f"msg_{number}", "role": "assistant", "content": content}
    if not reply.tool:
        item = words
    elif reply.tool == "tool_search":
        item = {"type": "tool_search_call", "call_id": call["call_id"], "execution": "client"}
        item["arguments"] = reply.arguments
    elif isinstance(reply.arguments, str):
        item = {"type": "custom_tool_call", "input": reply.arguments, **call}
    else:
        item = {"type": "function_call", "arguments": json.dumps(reply.arguments), **call}
    items = [words, item] if reply.tool and reply.text else [item]
    usage = {"input_tokens": reply.tokens, "output_tokens": 20, "total_tokens": reply.tokens + 20}
    return _stream(
        [
            {"type": "response.created", "response": {"id": f"resp_{number}"}},
            *({"type": "response.output_item.done", "item": one} for one in items),
            {"type": "response.completed", "response": {"id": f"resp_{number}", "usage": usage}},
        ]
    )


def gemini(path, body, reply):
    call = {"functionCall": {"name": reply.tool, "args": reply.arguments}}
    parts = [{"text": reply.text}] if reply.text else []
    if reply.tool:
        parts.append(call)
    content = {"role": "model", "parts": parts}
    usage = {"promptTokenCount": reply.tokens, "candidatesTokenCount": 20}
    answer = {
        "candidates": [{"content": content, "finishReason": "STOP"}],
        "usageMetadata": usage | {"totalTokenCount": reply.tokens + 20},
    }
    return _stream([answer]) if "streamGenerateContent" in path else _plain(answer)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        path = self.path.partition("?")[0]
        self.server.note(path, body)
        if path.endswith(("count_tokens", ":countTokens")):
            return self._send(*_plain({"input_tokens": 1000, "totalTokens": 1000}))
        for ending, protocol in (
            ("/messages", anthropic),
            ("/responses", responses),
            ("Content", gemini),
        ):
            if path.endswith(ending):
                return self._answer(protocol, path, body)
        return self.send_error(404)

    def _answer(self, protocol, path, body):
        reply = self.server.next_reply(body)
        reply.before()
        if reply.trouble == "hang":
            self.server.is_hanging.set()
            self.rfile.read(1)  # until the agent is gone
        elif reply.trouble:
            self.server.script.insert(0, reply)
            error = {"type": "invalid_request_error", "message": "Your credit balance is too low"}
            self._send(*_plain({"type": "error", "error": error | {"code": 400}}), status=400)
        else:
            self._send(*protocol(path, body, reply))

    def do_GET(self):
        self.server.note(self.path, {})
        self.send_error(404)

    do_HEAD = do_GET

    def _send(self, kind, text, status=200):
        data = text.encode()
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


class MockModel(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.load([])
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def load(self, script, subagent=()):
        self.is_hanging = threading.Event()
        self.script, self.subagent, self.requests = list(script), list(subagent), []

    def note(self, path, body):
        self.requests.append({"path": path, "body": body})

    def next_reply(self, body):
        """A side request, as for a title or a summary, must not use up a step."""
        turns = body.get("messages") or body.get("input") or body.get("contents") or [""]
        has_tools = body.get("tools") or "additional_tools" in json.dumps(turns[:3])
        is_title = (body.get("text") or {}).get("format")
        if is_title or not has_tools or "summary of the conversation" in json.dumps(turns[-2:]):
            return Reply(text=f"<summary>{SUMMARY}</summary>")
        script = self.subagent if SUBAGENT in json.dumps(turns[0]) else self.script
        return script.pop(0) if script else Reply(text="Nothing is left in the script.")
