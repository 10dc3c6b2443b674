"""Types each line and a Tab at a real shell, and prints the words that the line then has.

usage: press_tab.py SETUP LINE... -- SHELL...
"""
import os
import pty
import re
import signal
import sys

split = sys.argv.index("--")
setup, lines, shell = sys.argv[1], sys.argv[2:split], sys.argv[split + 1 :]
child, terminal = pty.fork()
if not child:
    os.execvpe(shell[0], shell, {**os.environ, "TERM": "dumb", "HISTFILE": "", "INPUTRC": "/dev/null"})
signal.alarm(120)


def type_until(keys, pattern):
    os.write(terminal, keys.encode())
    seen = b""
    while not (match := re.search(pattern, seen, re.S)):
        seen += os.read(terminal, 4096)
    return match


prompt = rb"ready2>"
type_until(setup + r"""; show() { printf '\1'; printf '[%s]' "$@"; }; PS1=ready$((1+1))\>""" + "\n", prompt)
for line in lines:
    print(type_until(line + "\t\x01show \n", rb"\x01(\[[^\n]*\]).*" + prompt)[1].decode())
os.write(terminal, b"exit\n")
