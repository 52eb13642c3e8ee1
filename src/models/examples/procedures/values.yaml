# Words for reading the values in a message. Model-written. Commas part the entries of a list.

currencies: usd, eur, gbp, dollar, dollars, euro, euros, pound, pounds, bucks, quid
# A full stop after these ends no sentence.
abbreviations: no, nr, ref
# Beside "one", these leave it a number.
only: just, only, number, option, please
# A value whose label has one of these counts something, as does one whose label is a plural.
counting: number of, quantity, count, how many

# These name a time, and no day.
moments: now, sec, secs, second, seconds, min, mins, minute, minutes, hour, hours
# With these, a weekday or "the 14th" is one that has been.
past: last, past, was, were
# These say which Friday is meant.
anchoring: next, this, last, past, coming
# After "the 2nd", these show that it is no day.
ranked: one, option, time, floor
# Before "the 2nd", these show that it is a day.
dating: on, from, dated
# The first of two days is the old one after these.
origin: from
# A day that ends in one of these is counted from the day that was proposed.
shifting: later, earlier, after, before, next day
# Before and after "2 weeks", these make a day of it.
ahead: in, within, after
away: ago, later, earlier, time, from now

# After "a week", these make a day of it too.
onward: today, tomorrow, on monday, on tuesday, on wednesday, on thursday, on friday, on saturday, on sunday

# The units of time.
minute: minutes, minute, mins, min
hour: hours, hour, hrs, hr
day: days, day
night: nights, night
week: weeks, week, wks, wk
fortnight: fortnights, fortnight
month: months, month
year: years, year, yrs, yr
# Before a unit, these mean one of it.
single: a, an
# A week has fewer than seven of the days that a label with one of these counts.
partial: working, work, business, school, leave, holiday, vacation, per, a week
# Before "a week", this shows that it is how long something lasts.
lasting: for
# Before and after "a week", these show that it is a change, a rate or a part, and not the whole length.
relative: by, back, forward, add, plus, extra, another, half, of, once, twice, times, every, over, under, than
comparing: more, less, fewer, longer, shorter, extra, or

# The months in their order, each of which may pick an option by the day in its label.
months: january, february, march, april, may, june, july, august, september, october, november, december
short months: jan, feb, mar, apr, may, jun, jul, aug, sep, oct, nov, dec
# These are other words too, so they name a month only before "one" or after one of `during`.
doubtful months: may, march
during: in, from, for, of
# These pick an option by the day in its label: one of two, or one of any number.
later: later, newer, more recent
latest: latest, newest, most recent
earlier: earlier, older, sooner
earliest: earliest, oldest, soonest

# These stand between the name of a value and its new words: "the reason should be travel".
introducing: to, is, was, as, should, be, say, actually
