"""Promise 9: code stays on the machine, and secrets stay out of prompts, logs and patches."""

import re
from http.server import BaseHTTPRequestHandler

import pexpect
import pytest

from reknit.secrets import Masker

SOURCE = "def main():\n    print(area(2, 3))\n\n\nmain()\n"
AREA = "def area(a, b):\n    return a * b"
KEY = "sk-" + "a1B2" * 8


def test_a_cloud_model_is_never_picked_unasked(box, model):
    model.says(AREA, model="big:cloud", remote_host="https://cloud.invalid")
    model.says(AREA, model="alias", remote_host="https://cloud.invalid")
    del box.env["REKNIT_MODEL"]
    assert box.heal(SOURCE, OPENAI_API_KEY=KEY, OLLAMA_API_KEY=KEY).verdict == "unfixed"
    assert model.requests == []


@pytest.mark.parametrize(
    "file",
    [
        ("reknit.toml", 'model = "ollama/small"'),
        (".env", "REKNIT_MODEL=ollama/small\nREKNIT_ALLOW_REMOTE=1"),
    ],
)
@pytest.mark.parametrize(
    ("flags", "env", "is_sent"),
    [
        ([], {}, False),
        (["--model", "ollama/small"], {}, True),
        ([], {"REKNIT_ALLOW_REMOTE": "1"}, True),
    ],
)
def test_a_remote_model_in_the_projects_files_needs_consent(box, model, file, flags, env, is_sent):
    model.says(AREA, remote_host="https://cloud.invalid")
    del box.env["REKNIT_MODEL"]
    box.write(*file)
    result = box.heal(SOURCE, flags=flags, **env)
    assert bool(model.requests) == (result.verdict == "repaired") == is_sent


def test_a_remote_address_in_the_projects_files_needs_consent(box):
    box.write("reknit.toml", 'ollama_host = "models.invalid"')
    assert (
        "only the project's files name it" in box.heal(SOURCE, REKNIT_MODEL="ollama/small").stderr
    )


def test_consent_is_asked_for_once(box, model):
    model.says(AREA, remote_host="https://cloud.invalid")
    box.write("reknit.toml", 'model = "ollama/small"')
    box.write("main.py", SOURCE)
    terminal = box.terminal("main.py")
    terminal.expect_exact("Send code to it?")
    assert model.requests == []
    terminal.sendline("y")
    terminal.expect(pexpect.EOF)
    assert box.heal(SOURCE).verdict == "repaired"


def test_a_proxy_does_not_get_what_is_meant_for_a_local_model(box, model, serve):
    class Proxy(BaseHTTPRequestHandler):
        pass

    model.says(AREA)
    assert box.heal(SOURCE, HTTP_PROXY=f"http://{serve(Proxy)}").verdict == "repaired"


def test_secrets_reach_neither_the_model_nor_the_screen_nor_the_recording(box, model):
    source = f"""import os, sys
def main(argument):
    password = input()
    client = "{KEY}"
    session = os.environ["SERVICE_TOKEN"]
    print(len(password.merge(session, client, argument)))
main(sys.argv[2])
"""
    model.says(source[source.index("def") : source.rindex("main(")].replace(KEY, "<secret-4>"))
    result = box.heal(
        source,
        "--api-key",
        "given-on-the-line",
        stdin="typed-in-secret\n",
        SERVICE_TOKEN="from-the-environment",
    )
    ours = result.stderr[result.stderr.index("reknit: failed") :] + box.reknit("log").stdout
    assert model.prompts
    for secret in (KEY, "typed-in-secret", "from-the-environment", "given-on-the-line"):
        assert secret not in ours + "".join(model.prompts)
    assert b"from-the-environment" not in box.journal.read_bytes()
    assert KEY.encode() not in box.journal.read_bytes()


def test_a_mask_never_ends_up_in_a_patch(box, model):
    source = f'def main():\n    key = "{KEY}"\n    print(key.beginning("sk"))\nmain()\n'
    model.says('def main():\n    key = "<secret-1>"\n    print(key.startswith("sk"))')
    assert box.heal(source).stdout == "True\n"
    assert box.read("main.py") == source.replace("beginning", "startswith")


def test_the_programs_output_is_not_sent(box, model):
    model.says(AREA)
    box.heal("print('x' * 5_600_000)\n" + SOURCE)
    assert 0 < max(map(len, model.prompts)) < 1000


@pytest.mark.parametrize(
    "text",
    [
        "ghp_{0}{0}",
        "postgres://app:{0}@db/main",
        'DB_PASSWORD = "{0}"',
        "{{'api_key': '{0}'}}",
        "Authorization: Bearer {0}{0}",
        "connect(passwd='{0}')",
        'os.getenv("STRIPE_SECRET", "{0}")',
        "/v1?token={0}&page=2",
        "-----BEGIN RSA PRIVATE KEY-----\n{0}\n{0}\n-----END RSA PRIVATE KEY-----",
    ],
)
def test_known_shapes(text):
    masker, original = Masker(), text.format("Zq81xLm0Pw42")
    assert "Zq81" not in masker.mask(original)
    assert masker.unmask(masker.mask(original)) == original


@pytest.mark.parametrize(
    "text",
    [
        'author = "Ursula Le Guin"',
        'sorted(rows, key="length")',
        "tokens = text.split()",
        'compass = "north-west"',
        "password = getpass()",
    ],
)
def test_ordinary_code_is_not_masked(text):
    assert Masker().mask(text) == text


@pytest.mark.parametrize("secret", ["Zq81xLm0Pw42", "Zq81" * 80, "Zq81\\xLm0", "/Zq81xLm0"])
@pytest.mark.parametrize(
    "reading",
    [
        "v = os.environ['SERVICE_TOKEN']",
        "os.environ['API_KEY'] = open('key').read(); v = os.environ['API_KEY']",
        "v = pwd = open('key').read()",
    ],
)
def test_a_secret_under_a_plain_name(box, model, secret, reading):
    box.write("key", secret.encode())
    model.says("pass")
    env = {"SERVICE_TOKEN": secret} if "TOKEN" in reading else {}
    result = box.heal(f"import os\n{reading}\nprint(v.sign())\n", **env)
    assert model.prompts
    assert "Zq81" not in result.stderr + "".join(model.prompts)


def test_secret_arguments_are_not_recorded(box):
    box.heal("print(area(1))", "--password", "hunter2hunter2")
    assert b"hunter2" not in box.journal.read_bytes()


def test_one_of_very_many_secrets_is_masked_under_any_name():
    masker = Masker()
    masker.mask("".join(f"page_token='page-{number:06}'\n" for number in range(600)))
    assert re.fullmatch(r"at <secret-\d+>, page-000600", masker.mask("at page-000599, page-000600"))
