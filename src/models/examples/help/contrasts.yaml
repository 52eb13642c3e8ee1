# Small words that make two questions differ, though all their other words agree. All are model-written.

# Each of these asks for one kind of answer. They are the thesaurus's names for "why", "who", "how much" and so on.
kinds: reason actor howsoon duration cost frequency

# A question with one word of a line is not the question with another.
opposites:
  - before after during
  - with without
  - first last next
  - new old
  - more less fewer
  - over under
  - up down
  - one two several all
  - inside outside
  - early late
  - minimum maximum
  - send receive
  # How long something takes, and how long one has for it.
  - take window deadline ask

# "From A to B" is not "from B to A".
origins: from
destinations: to into

# Verbs that only frame a question, as in "do you offer…" and "do you accept…".
frames: accept support sell require receive obtain access recommend remember

# Wordings that ask the same, under the one that they are read as.
wordings:
  integrate with:
    [work with, works with, compatible with, plug into, hook into, hook up to, play with, plays with]
  cancel my: [end my, end our]
  how long until:
    [
      when will i get,
      when will we get,
      when will i receive,
      when will we receive,
      when do i get,
      when do we get,
      when can i expect,
      when can we expect,
      when should i expect,
    ]

# Questions on other subjects. They show how near any two questions are for an encoder.
unrelated:
  - What is the tallest mountain in Africa?
  - How do I bake sourdough bread?
  - Can I bring my violin on the train?
  - Why do cats purr?
