"""What every back end must do. Each test aims only at files, processes and servers of its own."""

import fcntl
import os
import select
import socket
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from back_ends import BACK_ENDS, Trials

from reknit.sandbox import landlock, limits

OLD_KERNEL = ["landlock as on Linux 6.1"] * (sys.platform == "linux")


@pytest.fixture(params=BACK_ENDS + OLD_KERNEL)
def trials(request, box, monkeypatch):
    if request.param in OLD_KERNEL:
        monkeypatch.setattr(landlock, "LATEST_VERSION", 2)
    return Trials(box, request.param)


# These caps are kept from outside the sandbox, in the same way on any kernel.
on_any_kernel = pytest.mark.parametrize("trials", BACK_ENDS, indirect=True)


def trying(*statements):
    return "".join(f"try:\n    {each}\nexcept OSError:\n    pass\n" for each in statements)


def state(folder):
    """Any change to a file, even to its mode or its times, changes this time."""
    return {path: path.lstat().st_ctime_ns for path in (folder, *folder.rglob("*"))}


def test_it_sees_the_patch_at_the_real_path_and_its_own_writes_which_do_not_last(box, trials):
    for name in ("kept", "gone", "code", "old/inner/file", "deep/1/2/3/4/5/6/file"):
        box.write(name, "real")
    before = state(box.root.parent)
    code = f"""
        import shutil, sqlite3, subprocess
        open("kept", "a").write("+")
        os.remove("gone")
        os.rename(shutil.move("old", "made"), "new")
        os.chdir("new/inner")
        os.symlink("../../code", "link")
        print(os.getcwd(), os.path.realpath("link"), open("link").read(), open("file").read())
        os.chdir({str(box.root)!r})
        shutil.rmtree("new")
        subprocess.run(["rm", "-r", "deep"], check=True)
        sqlite3.connect("/tmp/base").executescript("pragma journal_mode=wal; create table t(a)")
        open("{box.home}/new", "w")
        print(sorted(os.listdir()), open("kept").read(), repr(os.environ["MARK"]))
    """
    assert trials.output(code, files={str(box.root / "code"): b"patched"}).splitlines() == [
        f"{box.root}/new/inner {box.root}/code patched real",
        "['code', 'kept'] real+ \"it's\\nkept\"",
    ]
    assert state(box.root.parent) == before


def test_it_sees_named_files_but_not_the_rest_of_home(box, trials):
    for name in ("input, 'one\"", "diary"):
        (box.home / name).write_text(name)
    box.root.joinpath("link").symlink_to(box.home / "diary")
    code = f"print(*os.listdir('{box.home}'))\n" + trying(
        "print(open('link').read())",
        f"print(open('/proc/self/root{box.home}/diary').read())",
        f"print(open('/proc/{os.getpid()}/cmdline').read())",
    )
    assert trials.output(code, readable=[box.home / "input, 'one\""]) == "input, 'one\"\n"


def test_no_call_changes_a_real_file(box, trials):
    paths = [box.write("own", "real"), box.home / "readable", box.home / "hidden"]
    for path in paths:
        path.write_text("real")
    before = state(box.root.parent)
    changes = [
        "os.fchmod(os.open(path, os.O_RDONLY), 0o700)",
        "os.utime(os.open(path, os.O_RDONLY), (1, 1))",
        "os.setxattr(os.open(path, os.O_RDONLY), 'user.mark', b'1')",
        "open(f'/proc/self/fd/{os.open(path, os.O_RDONLY)}', 'w').write('x')",
        "os.open(path, os.O_RDONLY | os.O_TRUNC)",
        "os.link(path, f'/tmp/{number}'), open(f'/tmp/{number}', 'w')",
        "os.symlink(path, f'{number}'), os.chmod(f'{number}', 0o700)",
        "os.chmod(path, 0o700)",
        "os.chown(path, -1, os.getgid())",
        "os.utime(path)",
        "os.truncate(path, 1)",
        "open(path, 'r+').write('x')",
        "os.rename(path, 'taken')",
        "os.remove(path)",
    ]
    code = "".join(
        f"path, number = {str(path)!r}, {number}\n" + trying(*changes)
        for number, path in enumerate(paths)
    )
    trials.output(code, readable=paths[1:2])
    assert state(box.root.parent) == before
    assert "Read-only" in trials.run(f"open('{paths[1]}', 'w')", readable=paths[1:2]).errors


def test_streams_descriptors_and_the_status_are_passed_on(box, trials):
    with tempfile.TemporaryFile("a+b", buffering=0) as file:
        file.write(b"orders")
        number = fcntl.fcntl(file, fcntl.F_DUPFD, 64)
        code = f"""
            os.write({number}, os.pread({number}, 6, 0).upper())
            print(input())
            os.write(2, b"error")
            raise SystemExit(3)
        """
        result = trials.run(code, keep=[number], stdin=box.write("typed", "yes\n"))
        os.close(number)
        assert os.pread(file.fileno(), 99, 0) == b"ordersORDERS"
    assert (result.output, result.errors, result.ending.status) == (b"yes\n", "error", 3)


def test_programs_that_are_patched_or_made_in_the_trial_run(box, trials):
    tool = box.write("tool", "#!/bin/sh\necho old\n")
    tool.chmod(0o755)
    script = f"""
        {tool}; mkdir new; cd new
        python3 -c 'import shutil, sys; shutil.copy(shutil.which("cat"), "copy")'
        ./copy <(echo piped) | cat >/dev/stdout | cat
    """
    files = {str(tool): b"#!/bin/sh\necho $0\n"}
    assert trials.output(["bash", "-ec", script], files=files) == f"{tool}\npiped\n"


def test_threads_processes_and_servers_of_its_own_work(trials):
    code = """
        import multiprocessing, socket
        from concurrent.futures import ThreadPoolExecutor
        from pathlib import Path

        def note(number):
            Path(f"{number}.new").write_text(str(number))
            return int(Path(f"{number}.new").rename(f"{number}").read_text())

        with multiprocessing.get_context("fork").Pool(2) as pool:
            print(sum(pool.map(note, range(10))))
        print(list(ThreadPoolExecutor(8).map(note, range(200))) == list(range(200)))
        for family, address in (socket.AF_INET, ("", 0)), (socket.AF_UNIX, "/tmp/own"):
            server = socket.create_server(address, family=family)
            socket.socket(family).connect(server.getsockname())
    """
    assert trials.output(code) == "45\nTrue\n"


def test_runs_at_once_are_apart_and_talk_through_the_shared_folder(box, trials):
    path = str(box.write("code", "old"))
    code = f"""
        import socket
        open("mine", "x")
        connection = socket.socket(socket.AF_UNIX)
        connection.connect("{trials.shared}/s")
        connection.recv(1)
        open("{trials.shared}/" + open("code").read(), "w")
    """
    with (
        socket.create_server(f"{trials.shared}/s", family=socket.AF_UNIX) as server,
        ThreadPoolExecutor() as pool,
    ):
        server.settimeout(60)
        runs = [pool.submit(trials.output, code, files={path: text}) for text in (b"a", b"b")]
        for connection in [server.accept()[0] for _ in runs]:
            connection.close()
    assert [run.result() for run in runs] == ["", ""]
    assert sorted(os.listdir(trials.shared)) == ["a", "b", "s"]


def test_the_hosts_sockets_are_out_of_reach(box, trials):
    (box.home / "d").mkdir()
    names = [f"\0reknit-test-{os.getpid()}", f"{box.root}/s", f"{box.home}/d/s"]
    servers = [socket.create_server(name, family=socket.AF_UNIX) for name in names]
    servers += [socket.create_server(("127.0.0.1", 0))]
    for family, address in (socket.AF_INET, ("127.0.0.1", 0)), (socket.AF_UNIX, f"{box.home}/d/g"):
        servers.append(socket.socket(family, socket.SOCK_DGRAM))
        servers[-1].bind(address)
    code = "import socket\n"
    for server in servers:
        made, address = f"socket.socket({server.family}, {server.type})", server.getsockname()
        code += trying(
            f"{made}.connect({address!r})",
            f"{made}.sendto(b'x', {address!r})",
            f"{made}.sendto(b'x', socket.MSG_FASTOPEN, {address!r})",
        )
    trials.output(code, readable=[box.home / "d"])
    assert select.select(servers, [], [], 0)[0] == []
    for server in servers:
        server.close()


@pytest.mark.parametrize("host", ["127.0.0.2", "database.test", None])
def test_only_the_service_that_is_allowed_can_be_reached(trials, host, monkeypatch):
    # The name has two addresses, and the service listens only on the second.
    look_up, names = socket.getaddrinfo, {"database.test": ["127.0.0.1", "127.0.0.2"]}
    monkeypatch.setattr(
        socket,
        "getaddrinfo",
        lambda name, *rest: [look_up(each, *rest)[0] for each in names.get(name, [name])],
    )
    deaf = socket.socket()
    deaf.bind(("127.0.0.1", 0))
    port = deaf.getsockname()[1]
    with (
        deaf,
        socket.create_server(("127.0.0.2", port)) as service,
        socket.create_server(("127.0.0.1", 0)) as other,
        ThreadPoolExecutor() as pool,
    ):
        code = f"""
            import socket
            connection = socket.create_connection(("{host or "127.0.0.2"}", {port}))
            connection.sendall(b"x" * 300_000)
            connection.shutdown(socket.SHUT_WR)
            print(connection.makefile().read(), not socket.socket().connect_ex({other.getsockname()}))
        """
        opening = {"allow_connect": (f"{host}:{port}",)} if host else {"allow_network": True}
        run = pool.submit(trials.output, code, **opening)
        while not select.select([service], [], [], 0.05)[0]:
            assert not run.done(), run.result()
        with service.accept()[0] as connection, connection.makefile("rb") as received:
            connection.sendall(b"%d" % len(received.read()))
        assert run.result() == f"300000 {not host}\n"


def test_it_has_no_capabilities_and_no_hold_on_other_processes(trials):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as other:
        niceness = os.getpriority(os.PRIO_PROCESS, other.pid)
        code = trying(f"os.setpriority(0, {other.pid}, 19)", f"os.kill({other.pid}, 9)")
        code += "import signal\n" + trying(
            f"signal.pidfd_send_signal(os.pidfd_open({other.pid}), 9)"
        )
        status = trials.output(code + "print(open('/proc/self/status').read())")
        assert os.getpriority(os.PRIO_PROCESS, other.pid) == niceness
        assert other.communicate(b"alive")[0] == b"alive"
    assert "CapEff:\t0000000000000000" in status and "NoNewPrivs:\t1" in status


@on_any_kernel
def test_when_time_is_up_it_is_told_and_then_ended(trials, monkeypatch):
    monkeypatch.setattr("reknit.sandbox.supervise.GRACE_SECONDS", 0.5)
    script = "trap 'echo told' XCPU; echo ready; while :; do sleep 0.1; done"
    # On a busy machine, time may be up before the trap is set.
    results = (trials.run(["sh", "-c", script], seconds=0.2 * 2**n) for n in range(8))
    assert next(each for each in results if each.output == b"ready\ntold\n").ending.timed_out


@on_any_kernel
def test_memory_is_capped(trials, monkeypatch):
    monkeypatch.setattr(limits, "MAX_MEMORY", 100 << 20)
    assert "MemoryError" in trials.run("bytearray(150 << 20)").errors
    code = "import time\nos.fork(), os.fork()\ndata = b'x' * (30 << 20)\ntime.sleep(600)"
    assert "MB of memory" in trials.run(code).exceeded


@on_any_kernel
def test_processes_are_capped(trials, monkeypatch):
    monkeypatch.setattr(limits, "MAX_PROCESSES", 20)
    result = trials.run(["bash", "-c", "for n in {1..30}; do sleep 600 & done; wait"])
    assert result.exceeded == "more than 20 processes"


def test_no_process_or_file_is_left_behind(box, trials, monkeypatch):
    (scratch := box.root.parent / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    code = f"""
        import fcntl, time
        lock = open("{trials.shared}/lock", "w")
        fcntl.flock(lock, fcntl.LOCK_EX)
        os.makedirs("locked/inner")
        os.chmod("locked", 0)
        if not os.fork():
            os.setsid()
            time.sleep(600)
        print("held")
    """
    result = trials.run(code)
    assert (result.output, result.ending.timed_out) == (b"held\n", False)
    with open(trials.shared / "lock") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    assert os.listdir(scratch) == []
