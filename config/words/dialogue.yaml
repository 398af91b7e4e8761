# The words by which any assistant follows a conversation. No trade's vocabulary belongs here.
#
# The same marks serve in every file of this folder:
#   (a|b)   either; (a|) makes it optional        ^   at the start of the text
#   …       up to eight characters of a sentence   $   at its end, punctuation aside
#   #       a number, in digits or Chinese numerals
# English words match whole. Letter case, full-width forms and traditional characters do not matter.
# A list in your own copy replaces the list of that name.

# A message made only of these lists, and of `padding`, is small talk: no search, and no gap.
greeting: [你好, 您好, 在吗, 在么, 在不在, 有人吗, 有人在吗, 哈喽, 嗨, 喂, 早上好, 上午好, 中午好, 下午好, 晚上好, 早安, 早, 你是谁, 你能做什么, 你会什么, hi, hello, hey, good (morning|afternoon|evening), anyone there, who are you]
thanks: [谢谢, 多谢, 感谢, 谢, 多亏, 辛苦, 麻烦你了, 解决了, 搞定, 可以了, 好了, thank you, thanks, thx, cheers, that worked]
goodbye: [再见, 拜拜, 晚安, 没事了, 没问题了, 就这样, bye, goodbye]
agreement: [好的, 好, 嗯, 哦, 噢, 行, 收到, 明白, 知道, 了解, 懂, 哈, ok, okay, got it, i see, great, fine]
venting: [
  垃圾, 气死, 烦死, 烦, 无语, 服了, 醉了, 坑, 坑爹, 坑人, 差劲, 太差, 差评, 破玩意, 破东西, 破机器, 什么鬼, 什么玩意, 什么破, 失望, 糟心, 恶心, 离谱, 受够, 崩溃, 火大, 呵呵, 唉, 哎, 笨, 傻,
  再也不买, 后悔, 没用的东西, useless, terrible, awful, rubbish, annoying, so (angry|frustrated), ugh,
]
padding: [
  你们, 你, 您, 我, 这, 那, 真是, 真的, 真, 太, 很, 非常, 好, 死, 了, 啦, 啊, 呀, 吧, 哇, 呢, 的, 也, 是, 个, 人, 亲, 客服, 老师, 东西, 产品, 服务, 什么, 儿, 请, 给, 帮, 快, 赶紧, 马上, 一下, 要, 想, 别说, 别废话,
  so, very, much, you, there, this, is, a, lot, please, i, want, need, to, me,
]

# These send the user to a person. Anything else that the message asks is still answered.
asks_for_person:
  - (转|转接|找|要|接|换|叫|来|呼叫|联系)(一下|个|一个|你们|到|)(人工客服|人工服务|人工|真人|活人|经理|主管|负责人|专人)(客服|)
  - ^(人工|真人)(客服|服务|)$
  - (不想|不要|别)(跟|和|用|)机器人
  - (talk|speak|connect me|transfer me) (to|with) (a |an |the |)(real |live |)(human|person|agent|someone|manager|representative)
  - ^(human|agent|real person|live agent)( please|)$
not_for_person: [人工(费|审|处理|成本|智能), (找|要)(经理|主管|负责人)(审批|签字|批)]
complaint:
  - (我要|我会|我就|再不…就|要去|准备|打算|去|等着被|小心我)…(投诉|举报|起诉|曝光|维权|告你|告他)
  - (投诉|举报|起诉|曝光|告)(你们|你|他们)
  - (12315|打12345|消协|消费者协会|消保|黑猫|工商局|市场监管|律师函|法院见)
  - ^投诉$
  - (i will|i'll|going to|want to) (sue|complain|report you|file a complaint)
  - (my lawyer|legal action|trading standards)
injury: ["(受伤|烫伤|割伤|划伤|砸伤|夹伤|摔伤|烧伤|扎伤|扭伤|电伤|烫到|夹到手|割到|流血|骨折|中毒|晕倒|昏迷|送医|进医院)", "(injured|bleeding|burned|burnt my|cut my|hurt my|got hurt|fainted)"]

# Just before a sign of danger, these cancel it; those of the last list only look as if they did.
denial: ["(没有|没|无|未|不)(闻到|看到|出现|人|)", "(会不会|防止|避免|预防|防)", "(no|not|without|nobody was|prevent) "]
denies_list: ["(没有|无)…(和|或|或者|、)"]
no_denial: [有没有, 有无]

# The message leaves the topic before it.
new_topic: ["^(对了|另外|顺便|换个|再问|还有个|还有一个)", "^(by the way|another|also)"]

# What was advised has been tried.
did_not_help:
  - (试|做|弄|照做|检查|清理|擦|洗|换|重启)(过|了)…(不行|没用|一样|照旧|老样子|这样|没好)
  - (过|了)…(还是|仍然|依然|依旧|照样|还在|还会|还不行|还有$)
  - (还是|仍然|依然|照样)(不|没|一样|这样|那样|老样子)
  - (别|其他|其它)(的|)(办法|方法|招|原因|可能)
  - (试过了|都试了|不管用|没效果|没解决|还不行|也不行$|也没用|没有用$)
  - ^没用(啊|呀|)$
  - (过|了)(,| |也|都|还是|)(没用|不行|没反应)$
  - (no better|no luck|no change|same thing|keeps doing it)
  - still (not|does|doesn|won|no|nothing|the same)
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
what_about: ["(呢|咧)$", "^and (the|for)", "^(what|how) about"]
# More on the same topic.
continues: ["^(那|然后|还有|还要|具体)", ^为什么$, "^(and|then) ", 呢$]

question_words: [怎, 什么, 多, 哪, 几, 啥, 咋, 如何, how, what, why]
question_endings: ["?", 吗, 呢]

# A message made only of these has no subject: it asks one more thing about the one before.
bare_question: [
  多少钱, 多钱, 啥价, 什么价, 价格, 贵, 费用, 收费, 免费, 钱, 多久, 多长时间, 几天, 几点, 什么时候, 啥时候, 在哪, 去哪, 哪里, 哪儿, 找谁, 多少, 最多, 最少, 最晚, 上限,
  材料, 证件, 条件, 流程, 手续, 过期, 有效期, 怎么, 怎样, 如何, 咋, 什么, 啥, 哪些, 需要, 可以, 一次, 一个, 大概, 一般, 申请, 操作, 准备, 办理,
  那, 这, 个, 它, 要, 得, 能, 会, 有, 是, 带, 给, 到, 办, 弄, 买, 卖, 算, 用, 换, 好, 花, 收, 的, 了, 吗, 么, 不, 呢, 啊, 呀,
  how much, how long, how, where, when, what, does, do, is, it, that, cost, take, i, need, and,
]

# A follow-up with one of these needs the whole problem, not only the thing that has it.
about_the_problem: [为什么, 为啥, 原因, 解决, 怎么办, 咋办, 处理, 然后, 具体, 详细, 严重, 正常, 避免, 预防, why, fix]

# A noun that holds one of these names no topic of its own.
general_nouns: [
  原因, 办法, 方法, 步骤, 时间, 时候, 价格, 区别, 例子, 问题, 情况, 频率, 周期, 方式, 好处, 缺点, 优点, 作用, 影响, 意思,
  代码, 工具, 东西, 地方, 建议, 正常, 清, 洗, 换, 修, 保养, 维护, 处理, 解决, 注意, 使用, 安装, 设置, 操作,
]

# A message with a scope's name and otherwise only these gives the scope, and asks nothing new.
about_scope: [
  说错, 搞错, 记错, 看错, 打错, 不好意思, 抱歉, 不对, 不是, 其实, 应该, 我们, 我家, 家里, 我, 那么, 那, 这, 如果, 要是, 换成, 改成, 是, 在, 用, 买, 办, 的, 了, 呢, 咧, 啊, 呀, 哦, 吧, 话, 个, 边, 款, 台, 型号, 人, 又, 怎么样,
  sorry, actually, i, meant, mean, have, its, it's, it, is, mine, am, in, at, the, a, and, what about, how about, for, one, "no", not,
]
# A reply that chooses by number.
by_number: ["^(我要|我选|就|选|是|第|number |option |)(第|)#(个|条|项|号|种|)(吧|啊|)$"]
