"""Opens files in disc-lsp-server, as an editor would, and prints what it says of them.

Each argument is a file, or LINE:COLUMN for a hover in the last file. Later files replace the text
of the first.
"""

import json
import subprocess
import sys
from pathlib import Path

server = subprocess.Popen(["disc-lsp-server"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
document = {"uri": "file:///model.mlir"}


def send(method, params, **more):
    body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
    server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
    server.stdin.flush()


def receive():
    length = int(server.stdout.readline().split(b":")[1])
    server.stdout.readline()
    return json.loads(server.stdout.read(length))


def ask(method, params):
    send(method, params, id=1)
    return receive()["result"]


def show(path, version):
    text = path.read_text()
    if version == 0:
        opened = {**document, "languageId": "mlir", "version": version, "text": text}
        send("textDocument/didOpen", {"textDocument": opened})
    else:
        changed = {**document, "version": version}
        send(
            "textDocument/didChange", {"textDocument": changed, "contentChanges": [{"text": text}]}
        )
    diagnostics = receive()["params"]["diagnostics"]
    print(f"{path.name}: {len(diagnostics)} diagnostics")
    for each in diagnostics:
        print(f"line {each['range']['start']['line'] + 1}: {each['message']}")


ask("initialize", {"capabilities": {}})
for version, argument in enumerate(sys.argv[1:]):
    if Path(argument).exists():
        show(Path(argument), version)
        continue
    line, column = (int(number) - 1 for number in argument.split(":"))
    where = {"textDocument": document, "position": {"line": line, "character": column}}
    print("hover:", ask("textDocument/hover", where)["contents"]["value"])
ask("shutdown", None)
# The server must end though its input is still open.
send("exit", None)
sys.exit(server.wait())
