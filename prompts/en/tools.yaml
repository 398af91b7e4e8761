# What a chat model is told about each tool.
rag_summarize: Searches the knowledge base, and returns numbered passages with a confidence. query is a question that stands alone.
get_weather: Returns one day's conditions, temperature, humidity and precipitation for a city. date is YYYY-MM-DD; leave it out for today.
get_user_id: Returns the current user's id.
get_user_location: Returns the current user's city. If it is unknown, ask the user.
get_current_month: Returns the current month as YYYY-MM.
fetch_external_data: Returns the current user's usage record for a month, with its trends. user_id must be the current user's; month is YYYY-MM.
fill_context_for_report: Switches this turn to report mode. Call it only when the user wants a usage report.
