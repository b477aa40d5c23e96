"""Ordinary programs work in every back end, and leave real services and pipes alone."""

import os
import select
import socket
import sys

import pytest
from back_ends import BACK_ENDS, Trials


@pytest.fixture(params=BACK_ENDS)
def trials(request, box):
    return Trials(box, request.param)


@pytest.mark.parametrize("address", ["/tmp/own", ("127.0.0.1", 0)], ids=str)
def test_a_client_may_wait_for_a_server_that_opens_files(box, trials, address):
    box.write("page", "text")
    code = f"""
        import socket, threading
        family = socket.AF_UNIX if {address!r}[0] == "/" else socket.AF_INET
        server = socket.create_server({address!r}, family=family, backlog=0)
        clients = [socket.socket(family) for _ in range(2)]
        clients[0].connect(server.getsockname())
        waiting = threading.Thread(target=clients[1].connect, args=[server.getsockname()])
        waiting.start()
        waiting.join(0.2)
        for client in clients:
            page = open("page", "rb").read()
            server.accept()[0].send(page)
        waiting.join()
        print([(client.recv(9), os.get_blocking(client.fileno())) for client in clients])
    """
    assert trials.output(code) == f"{[(b'text', True)] * 2}\n"


def test_its_servers_are_reached_by_a_short_name_in_a_deep_folder_and_at_any_loopback(trials):
    code = """
        import socket
        os.mkdir("d" * 100), os.chdir("d" * 100)
        local = socket.create_server("own", family=socket.AF_UNIX)
        for name in "own", local.getsockname():
            socket.socket(socket.AF_UNIX).connect(name)
        server = socket.create_server(("", 0))
        socket.create_connection(("127.0.1.1", server.getsockname()[1]))
        print(os.listdir())
    """
    assert trials.output(code) == "['own']\n"


def test_its_server_does_not_share_a_real_ones_port(trials):
    with socket.create_server(("127.0.0.1", 0), reuse_port=True) as real:
        code = f"""
            import socket
            first = socket.create_server(("127.0.0.1", 0), reuse_port=True)
            socket.create_server(first.getsockname(), reuse_port=True)
            try:
                own = socket.create_server(("", {real.getsockname()[1]}), reuse_port=True)
                socket.create_connection({real.getsockname()})
            except OSError:
                pass
        """
        trials.output(code)
        assert select.select([real], [], [], 0)[0] == []


def test_it_takes_nothing_from_a_real_named_pipe(box, trials):
    os.mkfifo(box.root / "jobs")
    with open(box.root / "jobs", "r+b", buffering=0) as pipe:
        pipe.write(b"job")
        trials.run("os.read(os.open('jobs', os.O_RDONLY | os.O_NONBLOCK), 9)")
        assert select.select([pipe], [], [], 0)[0]


def test_a_write_that_is_refused_leaves_the_file_whole(box, trials):
    box.write("locked", "text").chmod(0o444)
    script = ["sh", "-c", "echo new >locked || cat locked"]
    assert trials.output(script) == "text"


@pytest.mark.skipif(sys.platform != "linux", reason="inotify is Linux's")
def test_a_watcher_hears_of_its_changes(box, trials):
    box.write("inbox/old", "")
    code = """
        import ctypes
        libc = ctypes.CDLL(None)
        watcher = libc.inotify_init1(os.O_NONBLOCK)
        libc.inotify_add_watch(watcher, b"inbox", 0x100)
        open("inbox/new", "w")
        print(os.read(watcher, 999)[16:].rstrip(bytes(1)))
    """
    assert trials.output(code) == "b'new'\n"


@pytest.mark.skipif(sys.platform != "linux", reason="pidfd is Linux's")
def test_it_signals_its_child_through_a_descriptor(trials):
    code = """
        import signal
        child = os.fork() or signal.pause()
        signal.pidfd_send_signal(os.pidfd_open(child), signal.SIGTERM)
        print(os.waitstatus_to_exitcode(os.wait()[1]))
    """
    assert trials.output(code) == "-15\n"


@pytest.mark.skipif(sys.platform != "linux", reason="Landlock is Linux's")
def test_under_landlock_it_stays_in_its_folder_when_that_is_renamed(box):
    box.write("old/inner/file", "text")
    code = """
        os.chdir("old/inner")
        os.rename("../../old", "../../new")
        open("made", "w").write("more")
        os.rename("../inner", "../last")
        print(os.getcwd(), sorted(os.listdir()), open("file").read(), open("made").read())
    """
    expected = f"{box.root}/new/last ['file', 'made'] text more\n"
    assert Trials(box, "landlock").output(code) == expected
