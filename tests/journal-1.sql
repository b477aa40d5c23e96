-- A journal of format 1. Every later Reknit must open it, so it never changes.
BEGIN TRANSACTION;
CREATE TABLE answers (question TEXT PRIMARY KEY, answer INTEGER NOT NULL);
CREATE TABLE files (
    repair INTEGER NOT NULL, path BLOB NOT NULL, before BLOB NOT NULL, after BLOB NOT NULL,
    PRIMARY KEY (repair, path));
INSERT INTO "files" VALUES(1,X'2F70726F6A6563742F6D61696E2E7079',X'746F74616C203D20360A7072696E7428746F746C61290A',X'746F74616C203D20360A7072696E7428746F74616C290A');
CREATE TABLE recordings (
    repair INTEGER PRIMARY KEY, created REAL NOT NULL, size INTEGER NOT NULL,
    message TEXT NOT NULL, description TEXT NOT NULL, input BLOB NOT NULL);
CREATE TABLE repairs (
    id INTEGER PRIMARY KEY AUTOINCREMENT, created REAL NOT NULL, project BLOB NOT NULL,
    verdict TEXT NOT NULL, state TEXT NOT NULL, changed REAL, details TEXT NOT NULL);
INSERT INTO "repairs" VALUES(1,1.79887451640077137941e+09,X'2F70726F6A656374','repaired','applied',1.79887451643646049505e+09,'{"command": "main.py", "failure": "main.py:2: NameError", "changes": [{"reason": "`totla` is not defined; `total` is set and otherwise unused", "proposer": "rule"}], "proof": "the same run finishes in the sandbox, with no masking and no new static error", "diff": "--- a/main.py\n+++ b/main.py\n@@ -1,2 +1,2 @@\n total = 6\n-print(totla)\n+print(total)\n"}');
CREATE TABLE writing (path BLOB PRIMARY KEY, old BLOB NOT NULL, new BLOB NOT NULL);
CREATE INDEX repairs_by_project ON repairs (project, id);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('repairs',1);
COMMIT;
PRAGMA user_version = 1;
