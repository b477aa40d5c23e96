"""A scripted provider on loopback, which speaks OpenAI's and Anthropic's protocols."""

import json
import threading
from http.server import BaseHTTPRequestHandler
from typing import NamedTuple

SOURCE = "def main():\n    print(area(2, 3))\n\n\nmain()\n"
AREA = "def area(a, b):\n    return a * b"
FENCED = f"```python\n{AREA}\n```"
KEY = "a-key-for-the-tests"
BASES = ("OPENAI_API_BASE", "ANTHROPIC_API_BASE", "XAI_API_BASE", "OPENROUTER_API_BASE")
HANG = object()


class Answer(NamedTuple):
    body: object
    status: int = 200
    headers: tuple = ()


def chat(text=FENCED, ending="stop", usage=None, **message):
    choice = {
        "index": 0,
        "finish_reason": ending,
        "message": {"role": "assistant", "content": text, **message},
    }
    usage = {"prompt_tokens": 100, "completion_tokens": 20} if usage is None else usage
    return Answer({"id": "1", "object": "chat.completion", "choices": [choice], "usage": usage})


def message(*blocks, ending="end_turn", **more):
    content = [{"type": "text", "text": each} if isinstance(each, str) else each for each in blocks]
    usage = {"input_tokens": 100, "output_tokens": 20}
    return Answer({"content": content, "stop_reason": ending, "usage": usage, **more})


def error(status, text, **headers):
    headers = headers or {"retry-after-ms": "1"}
    pairs = tuple((name.replace("_", "-"), value) for name, value in headers.items())
    return Answer({"error": {"message": text}}, status, pairs)


class Host:
    """Gives its answers in turn, and then its last for ever. Every provider's address is its own."""

    def __init__(self, serve):
        self.answers, self.requests, self.headers, self.paths = [chat()], [], [], []
        host = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                host.requests.append(
                    json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                )
                host.headers.append(self.headers)
                host.paths.append(self.path)
                answer = host.answers.pop(0) if host.answers[1:] else host.answers[0]
                if answer is HANG:
                    threading.Event().wait()
                is_json = not isinstance(answer.body, str)
                self.send_response(answer.status)
                self.send_header("Content-Type", "application/json" if is_json else "text/html")
                for name, value in answer.headers:
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write((json.dumps(answer.body) if is_json else answer.body).encode())

        self.address = f"http://{serve(Handler)}/v1"
        self.env = dict.fromkeys(BASES, self.address)

    def says(self, *answers):
        self.answers = list(answers)

    @property
    def prompts(self):
        return [request["messages"][0]["content"] for request in self.requests]
