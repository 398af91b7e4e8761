# The words by which `import` reads ticket exports and chat logs. dialogue.yaml explains the marks.

# Columns. Of several that fit, one that fits an earlier group is taken.
questions:
  - ["(问题|咨询|故障|诉求|反馈|留言|提问|报修|工单|事件|需求|来电)(描述|内容|详情|说明|现象)$", "^(客户|用户|顾客|咨询|)(问题|提问|诉求)$", "^(customer |)(question|problem|inquiry|enquiry|request)$"]
  - ["^(描述|详细描述|详情|内容)$", "(description|details)$", ^issue$]
  - ["(标题|主题|摘要|概要)$", "(subject|title|summary)$"]
answers:
  - ["(解决|处理|处置)(方案|办法|方法|措施)$", "(答案|答复|回复|回答|解答)(内容|意见|结果|)$", "(resolution|solution|answer|reply|response)( notes| note| text| details| comment|)$"]
  - ["(处理|办理|处置|解决)(结果|意见|情况|说明|记录|过程)$", "(结单|结案|关单)(说明|备注|小结)$", "(close|closing|closure) (note|notes|comment)$"]
statuses:
  - ["^是否(已|)(解决|办结|完成|关闭|结单)$", "^(is |)(solved|resolved|closed)$"]
  - ["(状态|进度)$", "(status|state)$"]
# In a chat log that is a table, the column that tells one conversation from the next.
sessions: ["(会话|对话|聊天)( |)(id|编号|号)$", "(session|conversation|chat|thread)( |)(id|no|number|)$"]
# Columns whose cells are taken out of every draft.
people: [
  "(人|者|姓名|名字|昵称|客服|坐席|工程师|客户|用户|顾客|地址|住址|微信|微信号|账号)$", 客户名称, 用户名,
  "(name|requester|reporter|assignee|agent|customer|contact|owner|author|sender|user|address|by)$",
]

# A status is solved if it is in the first list, or a yes, and not in the second.
solved: [解决, 办结, 完成, 完结, 已处理, 处理完, 关闭, 结单, 结案, 已回复, 已答复, solved, resolved, closed, done, completed, complete, fixed, answered]
unsolved: ["(未|待|没|不|无法|无需)", 中$, 重复, 取消, 撤销, 撤回, 驳回, 作废, 超时, "(not|won't|cannot|duplicate|cancelled|canceled|rejected|spam|pending)"]
# A clause with one of these promises an answer, and is none.
holding: [
  稍等, 稍候, 等一下, "(正在|还在)(查|处理|核实|跟进|确认|排查)", "(处理|核实|跟进|排查)中", "(帮|给|为)(您|你)(查|问|看|核实|确认)(一下|下|看|查|问)", "我(查|问|看|核实|确认)(一下|下|看|查|问)",
  "(已|帮您|为您)(转|反馈|上报|记录)", "(稍后|尽快|晚点)…(回复|答复|联系)", "(不清楚|不知道|不确定)", "^(已|)(解决|处理|完成|关闭|回复|答复|办结|知晓)(了|完毕|)$", ^无$,
  (one|a) (moment|minute|sec), let me (check|look|see), looking into, get back to you, escalated, not sure, hold on, "^(solved|resolved|fixed|done|closed|n/a)$",
]
# A clause that is made of these says nothing.
courtesies: [
  你好, 您好, 在吗, 在的, 在, 亲, 请问, 请讲, 您说, 好的, 好, 嗯, 哦, 收到, 明白了, 知道了, 谢谢, 多谢, 感谢, 不客气, 不用谢, 再见, 您, 了, 啦, 哈, 呢, 呀, 可以了, 解决了, "(还|)有什么可以帮(您|你)(的|)(吗|)", "祝(您|你)…",
  hi, hello, hey, there, thanks, thank you, ok, okay, got it, great, bye, "you're welcome", "how (can|may) i help( you|)", that worked,
]
# After an answer, a customer's message with one of these shows that it did not help.
complaints: [还是不, 还是没, 仍然不, 没用, 不管用, 没解决, 不行, 不对, 试过了, "still (not|no|doesn't|can't|won't)", "(didn't|did not|doesn't) (work|help)", already tried]
