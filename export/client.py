"""Parses on a server in two ways, and prints CoNLL-U. Usage: python client.py [URL]"""

import json
import sys
import urllib.request

import tlstm_keras as tk

url = sys.argv[1] if len(sys.argv) > 1 else "http://127.0.0.1:8501/v1/models/parser"

# The client tokenises, batches, retries and decodes.
sentences = tk.load(url).parse("The dog didn't bark. Birds sing.")

# A request of your own needs only the post-decoder.
words = ["Rain", "fell", "all", "night"]
body = json.dumps({"instances": [{"words": words, "lengths": len(words)}]}).encode()
with urllib.request.urlopen(f"{url}:predict", body, timeout=60) as reply:
    sentences += tk.serving.decode(reply.read(), [words])

for sentence in sentences:
    print(tk.corpus.format_conllu(sentence), end="")
