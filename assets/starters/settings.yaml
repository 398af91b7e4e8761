# Your settings. Remove the # before a line to use it; every other key keeps its default.

# assistant: support
# user: "1001"
# language: zh
# theme: dark

# A chat model. Its key goes in the file .env beside this folder, and never here.
# provider: deepseek
# model: deepseek-flash
