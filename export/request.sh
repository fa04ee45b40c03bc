#!/bin/sh
# Prints the raw reply for two sentences. Usage: request.sh [URL]
# Rows of one request have the same width, and `lengths` says how much of each counts.
curl --silent --show-error --fail-with-body --header 'Content-Type: application/json' \
  "${1:-http://127.0.0.1:8501/v1/models/parser}:predict" --data '{
  "instances": [
    {"words": ["The", "dog", "did", "n’t", "bark", "."], "lengths": 6},
    {"words": ["Birds", "sing", "", "", "", ""], "lengths": 2}
  ]
}'
