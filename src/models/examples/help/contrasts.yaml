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

# "From A to B" is not "from B to A".
origins: from
destinations: to into

# Verbs that only frame a question, as in "do you offer…" and "do you accept…".
frames: accept support sell require receive obtain access recommend remember
