# Your customers' own ways of saying things. A list here adds to the bundled list of that name.

# asks_for_person: [找店长]
# thanks: {add: [费心了], remove: [好了]}
