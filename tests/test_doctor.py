from hosts import KEY, Host


def line_with(text, result):
    """With the line after it, which holds its fix."""
    lines = result.stdout.splitlines()
    return next("\n".join(lines[at : at + 2]) for at, line in enumerate(lines) if text in line)


def test_it_shows_what_is_in_effect_and_where_it_came_from(box, model, serve):
    host = Host(serve)
    model.says("pass")
    box.write("reknit.toml", "max_iter = 4\nallow_network = true")
    box.write(".env", f"OPENAI_API_KEY={KEY}\nREKNIT_MAX_COST=2")
    result = box.reknit("doctor", "--model", "ollama/small,gpt-4o", **host.env)
    for text, beside in {
        "Python 3.": "(from PATH)",
        "Bash: ": "version",
        "used for trials": "ok",
        "ollama/small: ": "local",
        "gpt-4o: remote": f"OPENAI_API_KEY (from {box.root}/.env",
        "a million tokens": "$2.5 and $10",
        "model = ": "(the command line)",
        "max_iter = 4": "reknit.toml)",
        "max_cost = 2": ".env)",
        "ollama_host = ": "(the environment)",
        "allow_network = false": "(default)",
        "allow_network is ignored": "fix: pass --allow-network",
    }.items():
        assert beside in line_with(text, result)
    assert (result.returncode, host.requests, model.requests) == (0, [], [])
    assert KEY not in result.stdout + result.stderr


def test_each_problem_has_its_fix(box, model):
    box.without_sandbox()
    flags = ["--python", "gone", "--sandbox", "bubblewrap"]
    flags += ["--model", "ollama/absent,xai/grok-3,openai/mine"]
    result = box.reknit("doctor", *flags, OPENAI_API_BASE=box.env["HF_ENDPOINT"])
    for text, fix in {
        "not 'gone'": "export REKNIT_PYTHON=",
        "Ruby: ": "install ruby",
        "TypeScript: ": "npm install",
        "bubblewrap: ": "apt install bubblewrap",
        "ollama/absent: ": "ollama pull absent",
        "xai/grok-3: ": "export XAI_API_KEY=",
        "openai/mine: ": "start its server",
    }.items():
        assert fix in line_with(text, result).partition("fix: ")[2]
    assert (result.returncode, result.stdout.splitlines()[-1]) == (1, "5 problems")


def test_a_bad_setting_is_a_finding_and_a_bad_flag_a_usage_error(box):
    box.write("reknit.toml", "max_iter = 'many'")
    result = box.reknit("doctor")
    assert "fix: " in line_with("reknit.toml: max_iter must be", result) and result.returncode == 1
    assert box.reknit("doctor", "--nonsense").returncode == 2


def test_a_wolverine_users_settings_are_shown_too(box):
    box.write("wolverine.toml", "[wolverine]\nmodel = 'ollama/mine'")
    result = box.reknit("doctor")
    assert "wolverine.toml)" in line_with("model = ollama/mine", result)
    assert "ollama serve" in line_with("ollama/mine: ", result)
