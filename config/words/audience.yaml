# The words by which entries are kept for staff. dialogue.yaml explains the marks, and
# docs/audiences.md the rules.

# --- Marks on a file, a folder, a sheet, a heading or a remark ---

# These are a mark wherever they stand in a name or a heading...
warnings:
  - (内部|对内)(资料|文件|文档|专用|使用|参考|传阅|掌握|可见|口径|话术|备注|版|用$)
  - (仅|只|)(供|限|限于)(公司|本店|)内部
  - (仅|只)(供|限)(员工|客服|坐席|店员|工作人员|管理层|主管)(内部|)(使用|参考|查看|查阅|阅读|可见|$)
  - (客服|坐席|员工|店员|主管)(内部|)专用$
  - (请勿|切勿|勿|严禁|禁止|不得|不可|不要)(外传|对外|外发|外泄|对客|公开$|转发$)
  - (不|非)(对外|外传|对客|公开)(公开|公布|发布|展示|)$
  - (机密|绝密|保密|涉密)(文件|资料|文档|级)$
  - (公司|商业)机密$
  - (for |)(internal|staff|agent|agents|employee|employees|office|management|team)( |-)(use |eyes |reference |)only$
  - (for |)internal (use|reference|distribution|circulation)
  - (company|strictly|highly|private and|proprietary and) confidential
  - do not (distribute|forward|circulate|publish|share|disclose)( externally| outside…|)$
  - not for (customers|clients|guests|the public|public…|external…|distribution|publication)
  - not (customer|client|public)( |-)facing
# ...and these only if they stand apart, between brackets or punctuation, or alone.
marks: [内部, 对内, 内用, 保密, 机密, 绝密, 仅员工, 仅客服, 员工版, 客服版, 坐席版, internal, confidential, private, restricted, staff]
# A heading that is wholly one of these is marked too.
headings:
  - (内部|对内)…(标准|权限|额度|底线|底价|价格|价|报价|折扣|指引|流程|通知|须知|说明|提示|备忘|备忘录|纪要|考核|培训|手册|政策|规定|信息|问答|知识库|faq|账号|密码)
  - (客服|坐席|店员|员工)(备注|批注)
  - (internal|staff|agent|agents|employee)( |-)…(note|notes|memo|guidance|guide|guidelines|procedure|procedures|process|policy|policies|pricing|prices|limits|script|scripts|playbook|faq|info|information)
  - (note|notes|guidance) (for|to) (staff|agents)
# A name of a file, folder or sheet is marked if it holds one of these, unless it is one of the next list.
names: [内部, 对内, 机密, internal, confidential]
ordinary:
  - 内部…(结构|构造|清洁|清洗|清理|存储|储存|空间|尺寸|零件|部件|组件|电池|电路|温度|照明|设施|环境|布局|错误|进水|异响|转账|转岗|调动|竞聘|招聘|推荐|控制|审计|收益)
  - (机器|机身|设备|产品|车|箱|柜|桶|房间|场馆)内部
  - internal (storage|memory|battery|drive|disk|error|server|parts|components|dimensions|medicine|transfer|transfers|mobility|audit|controls)
  - confidential (information|waste|support|advice|counselling)

# A line of only marks, warnings and these is a notice on its section, or at the top on its file.
notice_padding: [
  注意, 注, 提示, 声明, 密级, 级别, 性质, 可见范围, 适用范围, 属于, 属, 为, 是, 仅, 均, 内容, 信息, 资料, 文件, 文档, 材料, 部分, 本节, 本段, 本条, 此条, 本页, 本表, 此表, 以上, 公司, 请, 妥善保管, 使用,
  note, notice, warning, classification, audience, visibility, this, the, is, are, and, for, use, only, section, page, sheet, table, content, information, above, please, it,
]
# With one of these, it is on the whole file...
whole_file: ["(本|此|该)(文件|文档|文|手册|资料|材料|指引|办法|制度)", this (document|file|manual|guide|handbook)]
# ...and with one of these, on all that follows it.
what_follows: [以下, 下面, 下列, below, following, everything, from here]

# These open a remark, before a colon or on a line of their own.
remark_labels:
  - (内部|对内)(备注|注|注释|批注|说明|提示|提醒|口径|话术|参考|信息|专用|使用|处理|规定|政策|指引|掌握|价|价格|须知|)
  - (客服|坐席|店员|员工|前台|主管|运营)(内部|)(备注|批注|注意|须知|专用)
  - (仅|只)(供|限|)(内部|客服|员工|坐席)(使用|参考|可见|)
  - (internal|staff|agent|agents|private|confidential)( |-)(note|notes|comment|comments|remark|remarks|memo|only|use only|use|guidance)
  - (note|notes) (for|to) (staff|agents|the team)
  - for (staff|agents|internal use)( only|)
  - internal
  - confidential
# A line with one of these speaks to staff about the customer, and is a remark...
asides:
  - (勿|不要|不得|禁止|严禁|不可|别|不能|不用|无需|不)(主动|直接|)(告知|告诉|透露给|发给|转发给|说给|展示给)(客户|顾客|客人|用户|买家|会员|患者|学员|家长|业主|对方)
  - (勿|不要|不得|禁止|严禁|不可|别|不能|不)(主动|直接|)(向|对|跟|和|给)(客户|顾客|客人|用户|买家|会员|患者|学员|家长|业主|外)(主动|)(透露|说|讲|提|提及|提起|告知|看)
  - (勿|不要|别)主动(说|提|告知)
  - (请勿|切勿|勿|严禁)(外传|对外|外发|对客)
  - (仅|只)(供|限)内部(参考|使用|掌握|传阅|知悉|查看)
  - 内部掌握
  - (do not|don't|never) (tell|show) (the |a |any |)(customer|customers|client|clients|guest|guests|caller|callers|patient|patients|member|members)
  - (do not|don't|never|not to be) (share|shared|disclose|disclosed|mention|reveal|quote|send|volunteer)( this| it| these|)( …|) (with|to) (the |a |any |)(customer|customers|client|clients|guest|guests|caller|callers|patient|patients|member|members)
  - (for |)internal use only
  - not for customers
# ...unless it has one of these, and so speaks to the customer.
to_customer: [您, 你的, 验证码, 取件码, 对外提供, your]

# In a column with one of these names, a cell that is a mark keeps its row for staff.
mark_columns: [备注, 说明, 分类, 类别, 标签, 属性, 状态, 范围, 权限, 密级, 可见, 对象, 受众, 用途, note, notes, remark, remarks, category, tag, tags, status, visibility, audience, access, classification]
# A row is for staff if it says no under one of these names, or yes under one of the next.
public_flags: ["^(是否|可否|可|)(对外|公开|对客|客户可见|顾客可见|用户可见)(公开|可见|展示|)$", "^(is |)(public|external|customer( |-)(facing|visible))$"]
internal_flags: ["^(是否|仅|仅限|)(内部|对内|保密)(使用|可见|专用|)$", "^(is |)(internal|private|confidential|staff only|internal only)$"]
"yes": ["^(是|y|yes|true|1|x|√|✓|✔)$"]
"no": ["^(否|不|不可|n|no|false|0|×|✗)$"]

# --- Tables about people ---

# The people whom a desk serves.
customers: [
  客户, 顾客, 会员, 用户, 买家, 患者, 病人, 就诊人, 学员, 学生, 家长, 业主, 住户, 租客, 乘客, 旅客, 客人, 住客, 读者, 投保人, 被保险人, 申请人, 下单人, 预订人, 预约人, 报修人, 持卡人, 车主, 来电人, 咨询人, 提问人,
  customer, client, member, user, buyer, patient, student, parent, tenant, resident, passenger, guest, subscriber, applicant, policyholder, cardholder, caller, requester,
]
# After one of those in a column's name, these make the column theirs whatever it holds.
own_details: ["^(的|'s|)( |)(姓名|名字|昵称|电话|手机|联系电话|联系方式|地址|邮箱|微信|name|phone|mobile|email|address)"]
# Columns of people's names: certainly, and perhaps.
full_names: ["姓名", "^(full|first|last|given|family) name$", ^surname$]
possible_names: ["^(名字|称呼|昵称|收件人|收货人|name|recipient|ship to)$"]
contact_people: [联系人, 负责人, 对接人, 经办人, contact, owner]
# In a table on its side, one of these stands in the first column.
contact_labels: [电话, 手机, 邮箱, 地址, 住址, 身份证, 联系方式, phone, mobile, email, address]
# A member's number opens the whole row to the user with that id.
member_numbers:
  - (会员|客户|顾客|用户|患者|学员|读者|业主|员工)(卡|证|)( |)(号|号码|编号|编码|id|账号)$
  - ^(学号|工号|卡号|户号|账号|病历号|病案号|uid)$
  - ^(customer|client|member|membership|user|patient|student|employee|staff|account|card)( |)(id|no|number|)$
staff_numbers: [工号, 员工, employee, staff]
# A case's number gives anyone the cells of its row that identify no one.
case_numbers:
  - (单号|单编号|单据号|流水号|序列号|保单|案号|案件编号|受理号|受理编号|预约号|预约编号|预订号|订单id|订单)$
  - ^(order|tracking|ticket|case|booking|reservation|invoice|serial|claim|reference|ref|rma)( |)(id|no|number|ref|reference|)$
# Beside any names, these columns make a table personal...
private_facts: [余额, 欠费, 欠款, 生日, 出生, 身份证, 证件号, 护照号, 住址, 家庭地址, 收货地址, 诊断, 病史, 过敏, 工资, 薪资, 月薪, 成绩, 车牌, 房号, 银行卡, balance, birth, birthday, dob, diagnosis, allergy, allergies, salary, passport, ssn, (home|shipping|delivery|billing) address]
# ...and with these it is no directory.
dealings: [积分, 消费, 金额, 购买, 下单, 预约时间, 预约日期, 就诊, 入住, 到期, 注册, 办卡, 回访, 意向, 等级, 年龄, points, spent, amount, purchase, purchased, joined, signup, expires, expiry, visit, appointment, tier, age]
# A directory says whom to contact: it has one of these columns or titles, or starts with a column of the next list.
directory_columns: [部门, 科室, 处室, 职务, 职位, 职称, 岗位, 职责, 负责, 分管, 分机, 办公, 营业时间, 服务时间, 工作时间, 擅长, 店长, 经理, 主管, 辅导员, 班主任, department, team, role, position, job title, ext, extension, hours, manager, specialty, responsible]
directory_titles: [通讯录, 联系方式, 联系我们, 联系电话, 热线, 值班, 网点, 门店, contact us, contacts, directory, hotline, hotlines, locations, branches, stores, our team]
units: ["(店|网点|分行|支行|分公司|办事处|中心|校区|院区|学院|馆|站|仓|仓库|处|科|室|部|局|所|区域|片区|地区|城市|楼栋|业务|事项|服务|项目|机构|名称)$", "(branch|store|shop|office|location|site|library|centre|center|clinic|campus|desk|region|area|city|service|services|topic|support|warehouse)$"]
# These mailboxes belong to a team.
team_mailboxes: [support, info, help, sales, service, contact, hello, office, admin, billing, hr, it, kefu]
# Columns that say how a case stands.
states: [
  状态, 进度, 进展, 阶段, 结果, 日期, 时间, 预计, 金额, 价, 实付, 运费, 数量, 商品, 产品, 品名, 型号, 规格, 物流, 快递, 承运, 类型, 方式, 门店, 仓, 保修, 有效期,
  status, state, stage, progress, result, date, time, eta, due, placed, shipped, updated, created, amount, total, price, quantity, qty, item, items, product, model, sku, carrier, courier, type, method, priority, warranty,
]
# A table with one column of each list is a chat log.
speakers: ["^(发送人|发送者|发送方|发言人|说话人|角色|sender|speaker|from|author|role)$"]
messages: ["^(消息|聊天|对话|发言|)(内容|记录|)$", "^(message|text|content|body)$"]
# In a typed log, the other side from the customer.
agents: [客服, 坐席, 店员, 商家, 卖家, agent, support, staff, rep, operator]
# A line of text with one of these beside a name and a number says whom to contact.
roles: [经理, 主任, 主管, 店长, 老师, 师傅, 医生, 顾问, 管家, 专员, 负责, 联系, 咨询, 客服, 热线, 值班, 店, 部, 科, 处, 办公室, 中心, manager, director, officer, coordinator, department, team, support, contact, contacts, office, branch, desk]
