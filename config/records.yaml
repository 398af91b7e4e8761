# How any assistant reads usage records, and what its reports find fault with. An assistant's file,
# or a folder's zhisao.yaml, overrides any of these keys under `report: {rules: ...}`.
# Lists of words take the marks that words/dialogue.yaml explains, where a comment says so.

# The names that each column goes by. Messages use the first two. Only the packed form, with
# entries such as `name:value` inside its cells, has the last four.
columns:
  user: [用户ID, user_id, user, 用户, 用户编号]
  month: [时间, Time, month, date, 月份, 日期]
  features: [特征, Feature, features, 家庭特征]
  performance: [清洁效率, CleaningEfficiency, efficiency, 清扫效率]
  consumables: [耗材, Consumables, consumable, 耗材状态]
  comparison: [对比, Comparison, 同类对比]

# With marks. Failing those names, the one column whose name has such words.
user_words: ["(用户|客户|会员|顾客|学员|员工|账户|租户|住户)( |)(id|编号|号|账号|卡号|编码)$", "^(账号|户号|卡号|客户|会员)$", "^(customer|member|client|account|user)( id| no| number|)$", "^(customerid|memberid|clientid|accountid|uid)$"]
month_words: ["(日期|月份|年月|账期|月度)$", "^(统计|记录|账单)(时间|周期|月)$", "^(day|period|billing month|billing period)$"]
# With marks. Columns that hold neither a figure nor anything to tell the customer.
ignored_words: [手机, 电话, 身份证, 邮箱, 地址, 序号, "(编号|单号|卡号|账号|编码)$", phone, mobile, email, address, id, "no$"]
# With marks. Columns that say how much of something is left.
life_words: ["剩(余|)", 寿命, 余量, "已(使|)用…%", left, remaining, life]

# How the rows of one month's days become one figure: sum, mean, last, max or min. The first rule
# whose words, with marks, are in the column's name or unit applies; else `sum`.
gather:
  - {words: ["剩(余|)", 寿命, 余量, 余额, 累计, 读数, "已(使|)用…%", left, remaining, life, balance, reading], by: last}
  - {words: [最高, 最大, 峰值, max, peak], by: max}
  - {words: [最低, 最小, minimum], by: min}
  - {words: ["%", /, 率, 均, 温度, 湿度, 浓度, 评分, 得分, 单价, 重量, 体重, 指数, °c, rate, average, mean, score, temperature], by: mean}

# Something is due when less than this is left, or when its entry says one of these words.
replace_now: {days: 15, percent: 20, words: [急需, 紧急, 待更换, 重度, 严重]}
replace_soon: {days: 31, percent: 35, words: [中度]}
fine_words: [轻度, 已更换, 正常, 良好, 无]

# In a search, {part} is the entry's name without these endings, {value} is its value and {note} is
# what follows in brackets.
part_endings: ["(剩余|)(寿命|更换|磨损|消耗)$", "剩余(量|天数|)$", 余量$, " (life|left|remaining)$"]
consumable_search: "{part}怎么更换"

# The first rule that fits an entry applies, as in {names: [逾期], above: 0, search: 逾期怎么处理}.
#   names          the entry's name holds one of these
#   unless         ...and none of these, nor does its value start with one
#   below, above   its number passes this limit
#   search         the question that finds advice in the documents
problems: []
# When little is wrong, the first of these that fits the user's profile adds advice...
homes: []
# ...and when nothing is, this question does, if there is one.
routine_search: ""

# How sure a search must be for its passage to be given as advice: found or uncertain.
advice_confidence: found
max_advice: 5
