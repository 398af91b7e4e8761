# The words by which any assistant follows a conversation. No trade's vocabulary belongs here.
#
# The same marks serve in every file of this folder:
#   (a|b)   either; (a|) makes it optional        ^   at the start of the text
#   …       up to eight characters of a sentence   $   at its end, punctuation aside
# English words match whole. Letter case, full-width forms and traditional characters do not matter.
# A list in your own copy replaces the list of that name.

asks_for_person: [人工, 真人, human]
thanks: [谢, 多亏, thank, thanks]
goodbye: [再见, 拜拜, 晚安, bye, goodbye]

# Just before a sign of danger, these cancel it; those of the second list only look as if they did.
denial: ["(没有|没|无|未)(闻到|看到|出现|)", "(no|not|without) "]
no_denial: [有没有, 有无]

# The message leaves the topic before it.
new_topic: ["^(对了|另外|顺便|换个|再问|还有个|还有一个)", "^(by the way|another)"]

# What was advised has been tried.
did_not_help:
  - (试|做|弄|照做|检查|清理|擦|洗|换|重启)(过|了)…(不行|没用|一样|照旧|老样子|这样|没好)
  - (过|了)…(还是|仍然|依然|依旧|照样|还有|还在|还会)
  - (还是|仍然|依然|照样)(不|没|一样|这样|那样|老样子)
  - (别|其他|其它)(的|)(办法|方法|招|原因|可能)
  - (试过了|都试了|不管用|没效果|没解决|没有用)
  - ^没用
  - still (not|does|doesn|won|no|the same)
  - (tried|did) (that|it|those|all)
  - (didn't|didn’t|didnt|did not) (work|help)
  - anything else
# Then it is the same problem, whatever else the message names.
still_the_same: ["(不行|没用|一样|这样|那样|照旧|老样子|不管用|没效果|没好)(啊|呀|呢|)$"]

# These stand for something said before.
pronouns: [它, 这(个|种|东西|玩意|样), 那(个|种|东西|玩意), 两者, 二者, it, that, them, those]
no_pronouns: [其它]
opening_pronouns: ["^(那么|那|)(它|两者|二者)"]

# The last question again, about something else.
what_about: [呢$, "^(what|how) about"]
# More on the same topic.
continues: ["^(那|然后|还有|还要|具体)", ^为什么$, "^(and|then) ", 呢$]

question_words: [怎, 什么, 多, 哪, 几, 啥, 咋, 如何, how, what, why]
question_endings: ["?", 吗, 呢]

# A follow-up with one of these needs the whole problem, not only the thing that has it.
about_the_problem: [为什么, 为啥, 原因, 解决, 怎么办, 咋办, 处理, 然后, 具体, 详细, 严重, 正常, 避免, 预防, why, fix]

# A noun that holds one of these names no topic of its own.
general_nouns: [
  原因, 办法, 方法, 步骤, 时间, 时候, 价格, 区别, 例子, 问题, 情况, 频率, 周期, 方式, 好处, 缺点, 优点, 作用, 影响, 意思,
  代码, 工具, 东西, 地方, 建议, 正常, 清, 洗, 换, 修, 保养, 维护, 处理, 解决, 注意, 使用, 安装, 设置, 操作,
]
