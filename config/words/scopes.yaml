# The words by which scopes and editions are recognised. dialogue.yaml explains the marks.

# In an "applies to" cell, these mean every scope.
everywhere: ["^(全部|所有|全|各|不限|通用|共用|通用型|无|任意)…$", "^(all|any|general|global|common|every|none|n/a)", 除, 以外, 以上, except]

# A name that ends in one of these is a scope, and means the same without it...
endings: [
  办公室, 办事处, 分公司, 子公司, 旗舰店, 分店, 门店, 校区, 院区, 园区, 厂区, 地区, 区域, 中心, 分院, 分行, 支行, 分馆, 营业厅, 套餐, 系列, 店, 馆, 市, 省,
  office, branch, campus, store, region, series,
]
# ...but without one of these it is an ordinary word.
needed_endings: [版, 卡, 款, 型, 班, plan, edition, tier]

# After a model's number, these make another model.
variants: [pro, max, ultra, plus, lite, mini, air, se, neo]
# Letters before a number that make an error code...
error_prefixes: [e, er, err, error, ec, f]
# ...and those that make neither that nor a model.
other_prefixes: [v, ver, no, n, id, ch, part, vol, day, week, step, faq, kb, doc, page, sheet, img, top, fy, rev, copy, utf, mp, iso, gb, ip, ipv, ipx, usb, win, wifi]

# Where a desk's scopes are places, one of these that it does not know gets no other place's answer.
cities: [
  北京, 上海, 天津, 重庆, 广州, 深圳, 杭州, 南京, 苏州, 成都, 武汉, 西安, 长沙, 郑州, 济南, 青岛, 合肥, 福州, 厦门, 南昌, 沈阳, 大连, 长春, 哈尔滨,
  石家庄, 太原, 昆明, 贵阳, 南宁, 海口, 三亚, 兰州, 西宁, 银川, 乌鲁木齐, 呼和浩特, 拉萨, 宁波, 无锡, 东莞, 佛山, 珠海, 香港, 澳门, 台北, 台中, 台南, 高雄,
]

# Just before a scope's name: the user does not mean that one.
not_this: ["(不是|不在|并非|没买|不要|别说)( |)$", "(not|isn't|isnt)( a| an| the| in|) $"]

# In a file's name or title.
withdrawn: [作废, 废止, 废弃, 失效, 停用, 过期, 旧版, 老版, 历史版本, 存档, "(^|/|-| )(旧|归档|历史)(/|$)", obsolete, superseded, deprecated, archived, old]
current: [现行, 最新, 新版, 当前, current, latest]
# These only tell one edition's name from another's.
edition_words: [版本, 修订, 修正, 试行, 暂行, 正式, 定稿, 年度, 已, 版, 年, 起, 旧, 新, edition, version, revised, final]
# In a document's opening, after or before a date.
starts: [施行, 实施, 执行, 生效, 启用, effective]
ends: ["(已于|将于|于)…日(起|)(废止|失效|作废|停止)", "(有效期至|有效至|失效日期|废止日期)", "(valid until|expired on|expires on)"]

# A sentence with one of these and a telephone number or an address says how to reach a person.
contact: [人工, 客服, 热线, 专线, 服务台, 服务电话, 咨询电话, 联系我们, hotline, helpline, support, contact us, help desk]
