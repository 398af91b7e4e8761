# The words by which a question about one's own figures is told from one about the documents.
# dialogue.yaml explains the marks.

own: ["我(的|家|们的|这|上|本|最近|近|今年|去年|第|#|一共|总共|用了|还有|还剩)", 俺, my, "(did|have) i"]
asks_amount: [多少, 多久, 几, 还剩, 剩余, 怎么样, 咋样, 如何$, 比, 变化, 趋势, 情况, 查, 看, "(该|要|需要)换了", "how (much|many|long|is|was)", "what (is|was)", compare, compared]
# These ask for advice or a rule, whoever's it is.
asks_how: ["怎么(办|回事|换|更换|清|洗|装|拆|弄|设|处理|提|降|保养|用|查|看|算|这么|那么|会|不)", "(如何|怎样)(换|更换|清|洗|装|拆|设|处理|提|降|保养|用|查|看|算)", 为什么, 为啥, "多久…(一次|一换)", "多久(换|更换|洗|清)", 多少钱一, 哪, 正常吗, why, "how (to|do|can|often)"]
compares: [相比, 对比, 比较, 比, compared with, compared to, against, than, vs]
# Parts of a figure's name that do not say which figure it is.
generic: [剩余, 寿命, 次数, 数量, 时长, 天数, 本月, 日均, 月均, 平均, 累计, 使用, 更换, total, average, left, remaining]
asks_for_report: ["(生成|出|写|做|导出|看|发|我的)……(使用报告|月报|月度报告)", "^(生成|导出|看看|查看|)(我的|)(#月(份|)|上(个|)月|本月|这个月|)(的|)报告$", "(monthly|usage) report", "my report$"]
