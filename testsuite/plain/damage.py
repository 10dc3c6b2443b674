"""damage.py SEED FROM TO: copies a program with some bytes of its debug sections overwritten."""

import os
import random
import re
import subprocess
import sys

seed, source, target = sys.argv[1:]
random.seed(int(seed))
headers = subprocess.check_output(["readelf", "-SW", source], text=True)
sections = re.findall(r"\.debug_\w+ +\w+ +\w+ (\w+) (\w+)", headers)
with open(source, "rb") as file:
    content = bytearray(file.read())
for offset, size in random.sample(sections, 3):
    for _ in range(random.choice([1, 4, 40])):
        content[int(offset, 16) + random.randrange(int(size, 16))] = random.randrange(256)
with open(target, "wb") as file:
    file.write(content)
os.chmod(target, 0o755)
