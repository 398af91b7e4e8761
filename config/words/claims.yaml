# The words by which a chat model's reply is checked. dialogue.yaml explains the marks.

# A clause with one of these claims nothing, unless it also has a figure or a promise.
courtesies:
  - ^(非常|十分|很|真的|再次|)(感谢|谢谢|多谢|抱歉|对不起|不好意思|不客气|不用谢)
  - ^(祝|希望|但愿|欢迎|很高兴|很乐意|乐意|期待|给您带来|理解您|让您)
  - (如|若|要是|还有|有)……(问题|疑问|需要|需求|帮助|不清楚|不明白|想了解)(的地方|的话|)$
  - (随时|继续|再)(联系|咨询|告诉|问|找|提问|提出|沟通|告知)
  - (建议|请|可以|可|麻烦|最好)(您|你|)(直接|进一步|)(联系|咨询|询问|转|致电|向|找|问)……(客服|人工|工作人员|专业人士|前台|官方|相关部门|律师|我们)
  - ^(以便|以|来|)(获取|获得|了解|确认|核实)……(信息|详情|答复|帮助|解答|建议|情况)$
  - ^(请|麻烦|烦请)(您|你|)(告诉|告知|提供|补充|说明|描述)
  - (如下|以下几|下面是|以下是|供您参考|仅供参考|敬请谅解|请谅解|请您谅解|为您服务|为您解答|帮到您|对您有)
  - ^(我|我来|让我|我先|我帮您|我为您)(查|看|找|确认|核实)
  - ^(thank you|thanks|sorry|i'm sorry|i am sorry|i apologise|i apologize|you're welcome|you are welcome|i hope|hope|enjoy|have a|glad|happy to|good question|great question)
  - (let me know|let us know|feel free|don't hesitate|anything else|as follows|here is|here are|here's|let me check)
  - if you (have|need) (any|more|further|other|help)
  - (contact|ask|reach out to|check with|speak to|talk to) (our |the |a |)(staff|support|customer service|customer support|person|team|us|front desk)

# These say nothing that needs a source.
padding: [
  "(根据|依据|按照|据|参考)(您|你|我们|)(提供|查到|检索到|现有|目前|相关|上述|以上|)(的|)(资料|知识库|文档|信息|内容|规定|说明|政策|记录|查询结果)(显示|来看|)",
  "^(如果|若|要是|)…的话", "(根据|依据|按照)…(规定|政策|说明|要求)", 选择, 选,
  您好, 你好, 好的, 请问, 请注意, 请放心, 需要注意的是, 温馨提示, 也就是说, 简单来说, 总的来说, 总之, 综上, 因此, 所以, 但是, 不过, 另外, 此外, 同时, 而且, 并且, 以及, 或者, 然后, 首先, 其次, 最后, 接着,
  如果, 的话, 那么, 因为, 由于, 即可, 就行, 就好, 目前, 现在, 一般, 通常, 具体, 相关, 关于, 对于, 进行, 通过, 按照, 根据, 建议, 记得, 注意, 麻烦, 直接, 只要, 只需, 需要, 必须, 应当, 应该, 已经, 一下, 一张, 一个, 一份, 一些, 这个, 这些, 这种, 这样, 那个, 其中, 我们, 你们, 咱们,
  一共, 总共, 合计, 共计, 总计, 分别, 大约, 左右, 最多, 最少, 至少, 可以, 能够, 允许, 支持, 规定, 答案, 结论, 回答, 来源, 参见, 资料,
  亲, 您, 你, 我, 它, 其, 该, 此, 这, 那, 的, 地, 得, 了, 着, 是, 为, 在, 有, 和, 与, 或, 及, 并, 而, 但, 也, 都, 就, 才, 还, 再, 又, 会, 将, 要, 需, 请, 把, 被, 对, 向, 从, 到, 至, 于, 以, 等, 则, 即, 可, 能, 先, 很, 哦, 呢, 啊, 呀, 吧, 哈, 啦, 嗯,
  according to (the |our |)(documents|document|information|policy|notes|records), based on (the |our |)(documents|information|policy),
  hi, hello, sure, okay, ok, please, note, unfortunately, however, also, so, then, first, next, finally, just, simply, currently, usually, only, total, altogether, about, up, at least, at most, per, each, every,
  a, an, the, is, are, was, be, been, am, will, would, can, could, may, should, must, need, needs, do, does, have, has, had, get, to, of, in, "on", at, for, from, by, with, as, and, or, but, if, when, that, this, these, it, its, there, i, we, our, us, you, your, they, their, s, ll, re, ve,
]
# Nouns that any answer may use.
general_nouns: [
  价格, 价钱, 售价, 费用, 金额, 收费, 时间, 时候, 期限, 期间, 日期, 问题, 情况, 方法, 方式, 办法, 步骤, 流程, 操作, 信息, 内容, 原因, 条件, 要求, 标准, 服务, 产品, 用户, 顾客, 客户, 地点, 地址, 位置, 电话, 号码, 东西, 状态, 结果, 使用, 办理, 处理, 手续, 数量, 范围, 意思, 订单, 商品, 本店, 门店, 公司,
  price, prices, cost, costs, fee, time, way, steps, information, details, number, address, status,
]

# The reply says that the documents do not have the answer.
refusals:
  - (资料|知识库|文档|信息|内容|材料|记录|笔记|条款)(里|中|内|里面|上|)(暂时|暂|目前|也|都|并|还|)(没有|没|未|不包含|不涉及|无|不足)
  - (没有|没|未|未能|没能|无法|不能)(找到|查到|检索到|查询到|提及|提到|说明|写明|涉及|给出|明确说明|明确规定)
  - (查|找|搜)不到……(信息|资料|内容|说明|答案|规定|记录)
  - (没有|暂无)……(相关|这方面|关于|有关|具体)……(信息|资料|内容|说明|答案|记录)
  - (无法|不能|没法|没办法|难以)(为您|给您|向您|)(准确|)(回答|解答|答复|确定|确认|判断|告知|提供……(信息|答案|答复))
  - (我|这个|这点|这边)(也|还|暂时|目前|)(不太|不)(清楚|知道|确定|了解)
  - (查询|调用|请求|连接)(失败|超时|出错)
  - i (don't|do not) (know|have (any |that |this |enough |the |)(information|details))
  - (couldn't|could not|can't|cannot|unable to|didn't|did not) (find|answer|confirm|say|tell)
  - (documents|document|notes|passages|information|sources) (provided |)(don't|do not|doesn't|does not) (cover|say|mention|contain|include|specify|have)
  - (no information|not mentioned|not covered in|not specified|i'm not sure|i am not sure)

# The reply says that something has been done, or will be. Only one of the desk's systems can back that.
deeds:
  - (已|已经|刚刚|这就|马上|现在就|会|将|稍后)(成功|)(为|帮|给|替)(您|你)
  - (为|帮|给|替)(您|你)……(好了|完成|完毕|成功|了$)
  - (我|我们|这边)(已|已经)
  - (已|已经)(成功|)(办理|办好|提交|受理|登记|记录|取消|退款|退还|退回|修改|更改|更新|预约|预订|安排|通知|转接|转交|发送|补发|开通|处理|申请|批准|同意|完成|生效)
  - (办理|提交|受理|登记|取消|退款|修改|预约|预订|开通|申请)成功
  - (i|we)('ve| have| just| already|'ll| will)( now| already| just| successfully|) (cancel|cancelled|canceled|refund|refunded|book|booked|submit|submitted|process|processed|update|updated|change|changed|issue|issued|send|sent|arrange|arranged|register|registered|escalate|escalated|approve|approved|renew|renewed|reset)
  - (has|have) (now |already |)been (successfully |)(cancelled|canceled|refunded|booked|submitted|processed|updated|changed|issued|sent|arranged|registered|escalated|approved|renewed|reset)
not_deeds: ["(为|帮|给|替)(您|你)(查询|查|找|整理|解答|介绍|总结|列|核对|看)", "(我|我们)(已|已经)(了解|明白|知道|收到|查|找)"]
# A tool with one of these in its name changes nothing.
reading_tools: [get, list, find, search, query, lookup, read, fetch, show, status, check, view]
# A result with one of these records nothing done.
failures: [失败, 错误, 不能, 无法, 不可, 拒绝, 不存在, error, failed, failure, cannot, can't, unable, denied, refused, rejected, "not (found|allowed|eligible)", "(ok|success)\":( |)false"]

# If a claim has a word of one of these groups, so must its source.
promises:
  - [免费, 免收, 不收费, 不收取…费, 不收…费, 不要钱, 不用…(钱|费), 无需(付|缴|交|支付), 不需要(付|缴|交|支付), 无偿, free, no charge, no cost, no fee]
  - [全额, 全部退, 全款, 原价, full refund, in full, fully refunded]
  - [赠送, 附赠, 获赠, 赠品, 还送, 免费送, gift, complimentary, bonus]
  - [打折, 折扣, 优惠, 半价, "#折", 减免, 立减, discount, discounted, half price, "% off"]
# The same, but small talk and advice may use these freely.
absolutes:
  - [永久, 终身, 终生, 长期有效, 永不, forever, lifetime, permanent, permanently]
  - [随时, 任何时候, 任意时间, 全天, 24小时, any time, anytime, 24 hours]
  - [不限, 无限, 没有(限制|上限), 无(限制|上限), 不设上限, unlimited, no limit]
  - [当天, 当日, 立即, 立刻, 马上, 即时, 实时, same day, immediately, instantly]
  - [次日, 第二天, 隔天, 隔日, next day]
  - [无条件, 无理由, unconditional, unconditionally, no questions asked]
  - [保证, 承诺, 担保, 确保, guarantee, guaranteed, promise]

# A clause says no if the last of these three lists' words in it is a negation.
negations: [
  "(不|没有|没|无|未|非)(可以|可|能够|能|得|允许|准|予以|予|支持|接受|提供|需要|需|须|用|必|要|会|再|是|法|)", 禁止, 严禁, 谢绝, 拒绝, 请勿, 切勿, 勿, 避免, 免于, 暂停, 停止, 停业, 歇业, 休息$, closed,
  not, "no", never, cannot, can't, don't, doesn't, won't, isn't, aren't, mustn't, non, prohibited, forbidden, banned, unable, unavailable,
  "(not|n't|never) (be |)(allowed|permitted|accepted|available|supported)",
]
permissions: [可以, 能够, 允许, 支持, 准许, "(也|都|仍|均|即|就)(可|能)", can, may, allowed, permitted]
not_negations: [
  "不(得|能|可|应|)(超过|超出|少于|低于|高于|多于|晚于|早于|大于|小于)", 不满, 不足, 不到, 不过, 不仅, 不但, 不论, 不管, 不同, 不错, 不少, 不断, 不锈, 不良, 不当, 不便, 不可抗力, 不动产, 不久, 不然, 没问题, 没错, 无论, 无线, 无效, 未来, 未成年, 未满, 非常, 非法, 除非, 是否, 能不能, 是不是,
  not only, "(no|not) (more|less|later|earlier) than", no problem,
]
# Said of the other side of a limit, the opposite holds.
within: ["(天|日|时|钟|周|月|年|期|岁|里|米|元|斤|克|次|围)(之|以|)内", 不超过, 未满, 不满, "(之|以)前", within, before, under]
beyond: [超过, 超出, 过了, 逾期, "(天|日|时|钟|周|月|年|期)(之|以|)后", "(里|米|围)(之|以)外", ^之后, after, beyond, over]
exceptions: [除外, 以外, 之外, 除了, 例外, except, other than, apart from]
necessities: [需要, 必须, 须, 需, 要, 才, must, need, required]

# A clause that is only one of these answers the question as it was put...
agrees: [是的, 是, 对, 对的, 没错, "yes", correct, right, that's right]
disagrees: [不, 不是, 不是的, 不对, 否, "no"]
# ...and with these, says that the thing can or cannot be.
allows: ["(当然|完全|是|)(可以|能|行|支持|允许|有|需要|会)(的|啊|呀|哦|)", 没问题, 当然, of course, certainly, "(you|we|it) (can|may|do|does)"]
forbids: ["(是|)(不可以|不能|不行|不支持|不允许|没有|不需要|不用|不会)(的|啊|呀|哦|了|)", "(you|we|it) (can't|cannot|may not|don't|doesn't)"]

# The clause only says back what the customer has said, so it may hold their figure.
restates: ["^(如果|若|既然|由于|因为|鉴于|)(您|你)(说|提到|的情况|……(已|已经))", "^(如果|若|既然|假如)", "^(if|since|as) you", ^you (said|mentioned)]
# A figure beside one of these may be a sum or a difference.
totals: [共, 合计, 总, 加, 差, 多, 少, 便宜, 贵, 省, 剩, 比, +, "=", total, altogether, together, plus, more, less, cheaper, difference, save, left]
