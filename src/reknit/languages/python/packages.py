"""Which modules exist, and whether a missing one is misspelt or just not installed."""

import glob
import os
import pkgutil
import re
import sys

from reknit import spelling
from reknit.case import Case
from reknit.records.evidence import Frame

# Import names that differ from the name to install.
DISTRIBUTIONS = {
    "attr": "attrs",
    "bs4": "beautifulsoup4",
    "Crypto": "pycryptodome",
    "cv2": "opencv-python",
    "dateutil": "python-dateutil",
    "docx": "python-docx",
    "dotenv": "python-dotenv",
    "fitz": "PyMuPDF",
    "git": "GitPython",
    "jwt": "PyJWT",
    "magic": "python-magic",
    "MySQLdb": "mysqlclient",
    "OpenSSL": "pyOpenSSL",
    "PIL": "pillow",
    "pkg_resources": "'setuptools<81'",  # the newest ones lack it
    "pptx": "python-pptx",
    "psycopg2": "psycopg2-binary",
    "serial": "pyserial",
    "skimage": "scikit-image",
    "sklearn": "scikit-learn",
    "slugify": "python-slugify",
    "usb": "pyusb",
    "yaml": "PyYAML",
    "zmq": "pyzmq",
}
# Real packages whose names are a slip away from another module's.
LOOKALIKES = frozenset(
    [
        "arrow",
        "blake3",
        "cupy",
        "dash",
        "flax",
        "h5py",
        "httpx",
        "ijson",
        "isodate",
        "jaxlib",
        "numba",
        "numexpr",
        "orjson",
        "pygame",
        "pyodbc",
        "pytest",
        "regex",
        "scapy",
        "scipy",
        "scrapy",
        "shap",
        "simpy",
        "stripe",
        "sympy",
        "toml",
        "tomli",
        "tomlkit",
        "torch",
        "typer",
        "ujson",
        "xlrd",
        "xlwt",
    ]
)
# Modules that Python 3.12 and 3.13 dropped, with the packages that carry them on.
DROPPED = {
    "distutils": "setuptools",
    "audioop": "audioop-lts",
    **{
        name: f"standard-{name}"
        for name in (
            *("aifc", "cgi", "cgitb", "chunk", "imghdr", "mailcap", "nntplib", "pipes"),
            *("sndhdr", "sunau", "telnetlib", "uu", "xdrlib"),
        )
    },
}
MANIFESTS = ("requirements*.txt", "requirements/*.txt", "pyproject.toml", "setup.*", "Pipfile")
RENAMED = {
    "ConfigParser": "configparser",
    "cPickle": "pickle",
    "Queue": "queue",
    "SocketServer": "socketserver",
    "Tkinter": "tkinter",
    "__builtin__": "builtins",
    "cStringIO": "io",
    "StringIO": "io",
    "HTMLParser": "html.parser",
    "httplib": "http.client",
    "urlparse": "urllib.parse",
    "urllib2": "urllib.request",
    "thread": "_thread",
}


def importable(case: Case, package: str = "") -> set[str]:
    """The top-level modules of the user's Python, or the submodules of a package."""
    folders = [
        os.path.join(entry, *package.split(".")) for entry in case.failure.runtime.search_path
    ]
    found = {module.name for module in pkgutil.iter_modules(folders)}
    return (
        found if package else found | {name for name in sys.builtin_module_names if name[0] != "_"}
    )


def meant(case: Case, module: str) -> list[tuple[str, float]]:
    """What a module that cannot be found may be a slip or an old name for."""
    if module in RENAMED:
        return [(RENAMED[module], 0.85)]
    package, _, name = module.rpartition(".")
    if not package and _is_known(case, name):
        return []
    return [
        (f"{package}.{other}".lstrip("."), likeness)
        for other, likeness in spelling.near(name, importable(case, package), 0.7)
        # `pyjson` or `csv2` is more likely another package than a slip; `maths` is a slip.
        if other[0] != "_" and (other not in name or name in (other + "s", other + other[-1]))
    ]


def is_sibling(case: Case, importer: Frame, name: str) -> bool:
    """Whether a module that cannot be found lies beside the package's file that imports it."""
    folder, file = os.path.split(importer.path)
    is_packaged = "." in importer.module or file == "__init__.py"
    beside = {module.name for module in pkgutil.iter_modules([folder])} - {file[:-3]}
    return is_packaged and name in beside and not _is_known(case, name)


def _is_known(case: Case, name: str) -> bool:
    return name in DISTRIBUTIONS or name in LOOKALIKES or _is_declared(case, name)


def _is_declared(case: Case, name: str) -> bool:
    wanted = re.compile(rf"(?i)(?<![\w.]){re.sub('[-_]', '[-_]', name)}(?![\w.])")
    for pattern in MANIFESTS:
        for path in glob.glob(os.path.join(glob.escape(case.workspace.project.root), pattern)):
            with open(path, encoding="utf-8-sig", errors="replace") as file:
                if wanted.search(file.read()):
                    return True
    return False
