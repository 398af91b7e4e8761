# The words by which the tutor reads what a learner says of their own progress. dialogue.yaml
# explains the marks.

asks_what_next:
  - (学|看|读|搞|攻|啃|补)(点|些|个|)(什么|啥|哪)
  - (推荐|建议|路线|规划|计划一下|安排|接下来|然后呢|后面呢|往哪|方向|怎么走)
  - 下一(步|个|门)
  - 从哪…(开始|入手|学)
  - (资料|材料|教程)(吗|么)
  - 有没有…(资料|材料|教程)
  - 该干(啥|嘛|什么)
  - (可以|能|该)(开始|直接|去|接着|)(学|上|看)……(吗|么|?)
  - (next|recommend|recommendation|recommendations|should i learn|should i study)
asks_to_explain: [讲讲, 讲一下, 解释, 介绍, 说说, 教我, 举个, explain]
asks_to_store: ["记(一|)下", 记上, 记录, 标记, 更新…进度, "(改|标)(成|为)"]
questions: [
  "?", "(吗|么|呢)$", 多久, 多长, 多少, 怎么, 怎样, 如何, 什么, 为啥, 哪, "几(天|周|个)", 是不是, 能不能, 算不算, 要不要, 难不难,
  有没有, 是啥, how, what, which, why,
]
# These only look like questions.
no_questions: ["没(什么|啥)(问题|难度)", "(没|不)怎么", 什么都]

# A statement has a speaker or a time. A topic's name alone is something to look up.
personal: [我, 了, 啦, 已, 刚, 还, "在(学|看|啃|读)", i]
not_personal: [我的]
learning: [学, 掌握, 进度, learn, learned, learnt, learning, study, studied, studying]

# A supposition, a plan, or news of somebody else.
not_a_fact: [
  如果, 假如, 要是, 万一, ^等, 才能, 才算, "(之|以)前要", 需要, 必须, 想, 打算, 准备, 计划, 希望, 争取, 要学,
  朋友, 同事, 同学, 室友, 他, 她, 别人, if, want, plan, will, going to,
]
not_other_people: [其他]
# What a learner can finish or know. Any other noun means that the remark is about something else.
study_things: [
  "(基础|知识|内容|部分|东西|概念|原理|语法|用法|课程|教程|文档|视频|笔记|资料|章节|主题|专题|进度|状态|记录|标记|水平|程度)(点|)",
  "(课|书|章|节|门|块|遍|时间|功夫|感觉|大体|大致|基本|全部|总算|问题|难度|一下|自己|本人|官方|核心|入门|进阶|周末|假期|寒假|暑假)",
  (i|ve|m|s|have|had|am|is|are|was|be|been|just|already|now|all|both|with|the|a|it|my|of|on|in|as|to|and|also|too|well|very|quite|really|pretty|fully|finally|basically|think|mark|set|please|today|yesterday|last|this|week|month|night|course|basics|chapter|tutorial|book|topic|part|learning|studying|reading|but|so),
]
other_people: ["(我|)(哥|姐|弟|妹|爸|妈|儿子|女儿|老公|老婆|老板|老师)…(学|掌握|精通|会|看完)", 大家, 人家, 你]
# "After finishing" is a plan too, unless it has already happened.
afterwards: ["(完|会|掌握)( |)(之|以|)后"]
already: [已经]

# Where a message is cut into clauses, besides its punctuation.
clause_ends: ["但(是|)", 不过, 可是, "而(且|)", but, 下一步, 接下来, 然后, 接着, "(该|再|还能|还要)(学|看)"]
# Only what follows a correction counts.
corrections: ["不是……,( |)(而|)是"]
no_corrections: [是不是]
# Between the topics of a list, and around a list that says nothing yet.
and: [和, 跟, 与, 及, 以, 还, 有, and]
filler: [和, 跟, 与, 及, 还, 有, 也, 都, 我, 的, and]
# The topic shares the verdict before it.
likewise: [也是, 也一样, 同样, 还有, 以及, too]
# Between two topics, these belong to the second.
leads_in: [
  现在, 目前, 最近, 正在, 正, 在, 刚, 开始, 还没, 没, 准备, 打算, 想, 可以, 能, 就, also, now, am, "学完(了|)", 掌握了, 学, 看, 啃, 读,
]

# The first that fits decides, so negations come before what they negate.
verdicts:
  - state: mastered
    words: ["没(有|什么|啥|)(问题|难度)", 不在话下]
  - state: not_started
    words:
      - (完全|根本|压根|一点(儿|)(也|都|))(不|没)(会|懂|学|看|碰|接触|了解|基础)
      - (don't|dont|do not|didn't|did not) (really |even |)(know|understand|get)
      - (know nothing|no idea)
      - (不知道|不了解|不清楚)
      - (一窍不通|零基础|未开始|重置|清零|not started)
  - state: learning
    words:
      - (没|未|不|谈不上|算不上)…(完|透|熟|懂|掌握|明白|学会|扎实|精通|搞定|学好)
      - 不太会
      - (not|haven't|hasn't|didn't|isn't) (yet |quite |really |fully |)(finish|finished|done|master|mastered|complete|completed|ok)
  - state: not_started
    words:
      - (没|未|不曾)(有|)(怎么|)(开始|学|看|碰|接触|用|动|了解|入门)
      - 不会(用|写|啊|呢|呀| )
      - 不会$
      - never
      - (haven't|hasn't|didn't) (start|started|learn|learned|learnt|touch|touched)
  - state: learning
    words:
      - (快|就要|马上|即将)(学|看|读|啃|要学|要看|要|)完
      - (一半|一点|一些|一部分|半懂|皮毛|学到|看到|还差|忘|生疏|复习|重新学|重学|学习中|进行中|halfway)
  - state: mastered
    words:
      - (学|看|读|啃|刷|过|搞|修|上|听|补|练|弄|整|撸|肝)(习|)(得差不多|完)
      - ^(已|已经|都|也|)(完成|完)(了|啦|)
      - (完成|掌握|学会|会了|会用|搞定|熟|精通|懂了|搞懂|弄懂|明白了|拿下|毕业|通关|结束|吃透|学过|过了一遍|都会|我会|学好了|差不多了)
      - (ok|done|finished|mastered|completed|know|learned|learnt)
    unless: ["完(全|整|善|美)"]
  - state: learning
    words:
      - (正|在)(学|看|啃|读|搞|研究|练)
      - (开始|入门|入坑|接触|上手|起步|刚学|学着|learning|studying|started|reading|working on)
    unless: ["入门(教|指|资|书|课)"]

# The quiz: asking for it, leaving it, and the learner's verdict on their own answer.
quiz:
  begin: ["^(请|来|开始|)(考考我|考我|测验|小测|测测我|出(几|一|)道题|quiz me( on| about|)|quiz)"]
  stop: ["^(结束|退出|停止|不测了|不考了|算了|stop|quit|enough)(测验|)$"]
  missed: ["^(2|二|没答对|答错了|错|错了|不对|不会|没有|wrong|missed|i missed it|no)$"]
  knew: ["^(1|一|答对了|对|对了|会|right|correct|i knew it|yes)$"]
