# The words by which cities are read out of messages. dialogue.yaml explains the marks.

# The dictionary takes these for places.
not_cities: [东西, 南方, 北方, 南天, 回南天, 太阳, 阳台, 中国, 上门, 地毯, 大雨, 台风, 沙尘, 东北, 江南, 外地]
# In an address, these are larger or smaller than a city, and those of the second list are one.
regions: ["(省|区|县|镇)$"]
whole_cities: ["^(北京|上海|天津|重庆)", 市$]

# What follows is where the user lives...
lives_in:
  - 我(们|)(家|)(现在|目前|)(已经|刚刚|刚|)(就|)(是|)(住在|住|在|位于|搬(家|)(到|去|来)(了|))
  - ^(人|家)(现在|目前|)(已经|刚刚|刚|)(就|)(是|)(住在|住|在|位于|搬(家|)(到|去|来)(了|))
  - 坐标
  - i('m| am| live| moved) (in|to)
# ...unless it is where they bought something, or are for a few days.
passing_through: [买, 购, 出差, 旅游, 旅行, 玩, 网上, 官网]
# The message does more than name a home.
asks_more: ["?", 吗, 呢, 怎, 什么, 天, 雨, 潮, 湿, weather]

# One-word replies to "Which city?" that are no city.
not_names: [nope, none, okay, sure, yeah, thanks, sorry, what, hello, help, cancel, skip, stop, later]
