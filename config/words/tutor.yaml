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
      - (一窍不通|零基础|未开始|重置|清零|not started)
  - state: learning
    words:
      - (没|未|不|谈不上|算不上)…(完|透|熟|懂|掌握|明白|学会|扎实|精通|搞定|学好)
      - 不太会
      - (not|haven't|hasn't|didn't|isn't) (yet |)(finish|finished|done|master|mastered)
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
      - (完|掌握|学会|会了|会用|搞定|熟|精通|懂了|搞懂|弄懂|明白了|拿下|毕业|通关|结束|吃透|学过|过了一遍|都会|我会|学好了|差不多了)
      - (ok|done|finished|mastered|completed|know|learned|learnt)
    unless: ["完(全|整|善|美)"]
  - state: learning
    words:
      - (正|在)(学|看|啃|读|搞|研究|练)
      - (开始|入门|入坑|接触|上手|起步|刚学|学着|learning|studying|started|reading|working on)
    unless: ["入门(教|指|资|书|课)"]
