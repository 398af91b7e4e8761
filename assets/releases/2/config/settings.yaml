# General settings. Your own copy (`zhisao init` writes one) needs only the keys that you change.
# Relative paths start from your config folder.

# The assistant and user to start with.
assistant: support
user: "1001"

# The city for weather questions, until the user names their own.
city:

# Usage records as CSV, TSV or XLSX. Empty means the bundled samples.
records:

# A name from providers.yaml, or `builtin`. Empty means the first provider that has a key.
provider:
# Empty means that provider's default.
model:

# zh or en.
language: zh
# dark or light. Setting NO_COLOR in the environment turns colour off.
theme: dark
# Scroll with the wheel. While this is on, most terminals select text with Shift held down.
mouse: true

memory:
  # Past this many messages, older ones are folded into a summary...
  summarize_after_messages: 10
  # ...and this many recent ones are still sent whole (rounded down to whole turns).
  keep_messages: 6
  summary_chars: 200

network:
  connect_timeout_seconds: 10
  # The longest silence to accept from a server. Raise it for a large model on a slow machine.
  stall_timeout_seconds: 90
  # Further tries after throttling, overload or a failed connection.
  retries: 3

# One server for /v1/search, /v1/forecast and /v1/archive. Empty means Open-Meteo, whose keyless
# service is for non-commercial use; put a paid key in OPEN_METEO_API_KEY.
weather_url:

# Daily log files to keep.
keep_log_days: 14

# For a format that is not built in: its extension, and a command that prints the text of {file}.
# No shell reads it. One for pdf is used for scans only. docs/knowledge-base.md has recipes, such as
#   png: [tesseract, "{file}", "-", -l, chi_sim]
converters: {}
converter_seconds: 600

# The web pages whose scripts may call `zhisao serve`, such as https://help.example.com.
serve_origins: []
