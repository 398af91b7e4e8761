# Your settings. Remove the # before a line to use it; every other key keeps its default.

# assistant: support
# user: "1001"
# language: zh
# theme: dark

# A chat model. Its key goes in the file .env beside this folder, and never here.
# provider: deepseek
# model: deepseek-flash

# A WeCom, DingTalk or Feishu group robot that is told when a customer needs a person.
# escalation_webhook: https://qyapi.weixin.qq.com/cgi-bin/webhook/send?key=YOUR-KEY
