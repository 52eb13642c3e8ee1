# Words for reading messages against an operator's procedures. Model-written.
# The expressions of a line can stand in for each other. Words are stemmed, "not" is any negation,
# and _ stands for up to three other words. An expression may be in several lines; the lines do not chain.

# A verb's main sense is that of a line in which it is among the first five. A procedure's verb is taken in that sense.
actions:
  - cancel, call _ off, scrap, scratch, stop, void, kill, axe, ditch, drop, abort, withdraw, revoke, annul, nix, undo, terminate, discontinue, end, get rid, back out, pull out, pull the plug, not want, not need, not longer want, not longer need, changed my mind, unsubscribe, quit
  - refund, reimburse, repay, money back, pay _ back, give _ back, get _ back, want _ back, have _ back, credit _ back, put _ back, reverse
  - return, send _ back, ship _ back, post _ back, mail _ back, bring _ back, take _ back, give _ back, rma
  - exchange, swap, replace, trade, switch
  - change, update, edit, modify, amend, alter, correct, fix, adjust, switch, swap, set, revise, redirect, reroute
  - reschedule, rebook, postpone, rearrange, move, shift, push, bump, defer, put _ back, bring _ forward, not make, not _ to make, change, switch
  - transfer, move, hand _ over, reassign, port, wire, migrate
  - book, reserve, schedule, arrange, set up, make, organise, organize, fit _ in
  - delete, remove, erase, wipe, purge, close, shut, get rid, take _ off, deactivate, terminate, offboard, revoke, kick
  - freeze, frozen, block, lock, suspend, disable, deactivate, stop, bar, cancel, kill, turn _ off, switch _ off, shut _ off
  - pause, suspend, freeze, frozen, on hold, hold, skip, snooze, take a break, break from
  - resume, unpause, restart, reactivate, reinstate, restore, unfreeze, unblock, unlock, turn _ back on, start _ again, reopen
  - activate, enable, turn _ on, switch _ on
  - reset, recover, regenerate, rotate, reissue, forgot, forgotten, not remember
  - resend, send, copy, reissue, forward, mail, email, duplicate
  - add, invite, include, put _ on, onboard, register, enrol, enroll, sign _ up, extra, additional, another, more, second
  - renew, extend, prolong, extension, lengthen, more time, longer
  - refill, renew, repeat, reorder, top _ up, run out, ran out, running low, out of, more
  - increase, raise, bump, lift, higher, boost, put _ up, bigger, extend, more, extra, additional, upgrade
  - reduce, decrease, lower, cut, fewer, downgrade
  - track, trace, locate, where is, wheres, where are, whereabouts, status
  - redeem, apply, use, cash in, claim
  - dispute, contest, challenge, appeal, chargeback
  - submit, report, file, log, give, lodge, record, enter, send, provide, upload, hand in, put in, update, declare, notify
  - repair, fix, mend, service
  - pay, settle, clear
  - turn _ off, switch _ off, disable, stop, cancel, opt _ out, unsubscribe, take _ off, remove
  - request, apply for, ask for, put in for, obtain, arrange
  - replace, replacement, reissue, new, another, fresh
  - unlock, unblock, locked out, let _ back in
  - top _ up, recharge, reload, load, refill, add
  - withdraw, take _ out, cash _ out, pay _ out, payout
  - waive, write _ off, drop, remove, forgive, take _ off, reverse
  - merge, combine, join, consolidate, link
  - split, divide, spread
  - download, export, copy
  - verify, confirm, validate
  - collect, pick _ up, pickup, fetch
  - redeliver, redelivery, deliver _ again, try again
  - expedite, speed _ up, rush, hurry, sooner, faster
  - grant, give, allow, share
  - rename, change, correct
  - check, look _ up, view, show, how much, how many
  - leave, quit, resign, terminate, give notice
  - upgrade, move _ up, step up, bigger, higher
  - downgrade, move _ down, step down, smaller, cheaper, lower

things:
  - order, purchase, bought, buy, preorder
  - parcel, package, shipment, delivery, order, box
  - item, product, article, purchase, bought, order
  - delivery, deliver, shipping, ship, postal, mailing, dispatch, sent to
  - charge, bill, payment, pay, paid, debit, transaction, deduct, took _ money, take _ money, taken, took, money, amount, gone out, came out, come out, went out, went through, gone through
  - twice, duplicate, double, dupe, dup, two times, second time, more than once, two identical, two of the same, doubly, repeated, multiple times, three times, thrice, <number> times
  - subscription, sub, membership, plan, contract
  - appointment, appt, booking, reservation, slot, visit, session, consultation, checkup
  - flight, trip, journey
  - room, stay, hotel
  - invoice, receipt, bill
  - card, visa, mastercard, amex
  - lost, lose, missing, misplaced, mislaid, not find, stolen, stole, nicked, pinched, theft, gone, vanished, disappeared
  - missing, not arrive, not come, not came, not receive, not turn up, not show up, not got, not deliver, not sign of, lost
  - damaged, broken, broke, cracked, smashed, faulty, defective, dented, torn, shattered, crushed, not work
  - late, later, delayed, overdue
  - password, passcode, passphrase, pw, pwd
  - user, member, seat, teammate, colleague, coworker, employee, licence, license
  - account, profile
  - prescription, medication, medicine, meds, pills, tablets, script, rx
  - voucher, coupon, promo, discount
  - limit, cap, quota, allowance
  - holiday, vacation, leave, time off, day off, pto
  - class, course, lesson
  - car, vehicle, van
  - phone, mobile, handset, cell
  - laptop, computer, notebook, pc
  - key, token, credential
  - engineer, technician, installer
  - date, day
  - bag, baggage, luggage, suitcase, case
  - ticket, pass, admission
  - table, reservation, booking
  - passenger, traveller, traveler, guest
  - driver, courier, rider
  - ride, trip, taxi, cab
  - food, meal, dish, takeaway, order
  - policy, cover, insurance
  - loan, mortgage, finance
  - instalment, installment, repayment, payment
  - fee, charge, penalty, fine, surcharge
  - balance, credit, funds
  - statement, summary, history
  - certificate, letter, proof, confirmation, document
  - payslip, paystub, pay slip, wage slip
  - expense, receipt, costs
  - points, rewards, miles
  - trial, evaluation, demo
  - newsletter, mailing list, marketing, promotional, mailshot
  - automatic, automatically, auto, recurring
  - sim, esim
  - broadband, internet, wifi, fibre, fiber, connection
  - router, modem, hub
  - electricity, electric, elec, power, energy
  - bin, rubbish, trash, garbage, waste, refuse, recycling
  - flat, apartment, property, house, home
  - tenancy, lease, rental, hire
  - access, permission, rights
  - workspace, organisation, organization, team, tenant
  - server, instance, machine, vm
  - badge, pass, fob, keycard
  - child, kid, son, daughter
  - pet, dog, cat, puppy, kitten
  - exam, test, assessment
  - donation, gift, pledge
  - missed, skipped, not collect, not empty, not pick
  - wrong, incorrect, mistaken
  - expired, lapsed, out of date, run out
  - rejected, declined, refused, denied, not accept, bounced
  - different, another, other, later, earlier, new, elsewhere, somewhere else
  - arrive, get here, turn up, show up, deliver

# These have the words of a line above, and not its sense.
idioms:
  [
    in order to,
    in order for,
    out of order,
    sort order,
    standing order,
    double check,
    end of,
    drop off,
    in charge,
    set up for,
    make sure,
    twice a,
  ]

# After one of these a negation is an order, as in "do not cancel", and tells of no fault.
ordering: do dont to please cant cannot couldnt wont doesnt no
# These may stand between a negation and its verb.
helping: been be being get got even yet ever actually properly

# A title with one of these is about what follows it: "Report a lost card".
light: report request
# These are done to so many things that, alone, they point to no procedure.
broad: change update edit modify add send submit report file log give check view show make set use apply stop enter copy book request include fix correct pay record forward mail email turn switch

# A request in a sentence with one of these may hang on something, and is only offered.
conditions: if or unless otherwise whether suppose supposing provided assuming
# These make no condition of a request.
courtesies:
  [
    if possible,
    if at all possible,
    if you can,
    if you could,
    if you would,
    if you dont mind,
    wondering if,
    wonder if,
    if thats ok,
    if thats okay,
    if thats possible,
  ]
# What follows one of these is someone else's words, unless it is the writer who says them.
reporting: said says saying told tells telling wrote writes suggested suggests advised advises recommended recommends thinks reckons threatened
writer: i we

pointers: it them this that these those everything something

# In a title these stand for whatever was bought.
anything: item product goods article

# Verbs that a business mostly has one use for, so that "I need to reschedule" needs no object.
telling: reschedule rebook postpone return exchange refill unsubscribe upgrade downgrade redeem

negations: not no never nobody dont doesnt didnt cant cannot couldnt wont hasnt havent isnt arent wasnt werent

# They say nothing of what a message is about.
filler:
  customer someone placed meant mean said ill id ive lets yes yeah yep nope oops whoops wait quickly urgently
  immediately recent recently latest earlier morning afternoon evening tonight tomorrow entire kindly possibly
  accidentally mistake longer wed weve youve youd theyre theyve hes shes thats til till anymore bit whilst team

# A value after one of these is the one that the writer does not mean.
rejecting: [not, isnt, wasnt, instead of, rather than, except, other than, never mind, forget, keep]

# These may stand between a value and the word that says what it is.
linking: is was be s no nr num number id ref reference code the my our a an of its it for with one

# These may stand between a verb and its object.
determiners: the a an my our your his her their this that these those me us all both some more another

# After these a small number puts an earlier answer right.
correcting: meant mean said actually make but to option sorry oops wait not nope

# After these a date or a sum is the one that is asked for, though nobody has asked yet.
leading: to for until till by of from starting

places:
  - first 1st top former
  - second 2nd
  - third 3rd
  - fourth 4th
  - fifth 5th
  - sixth 6th
  - seventh 7th
  - eighth 8th
  - ninth 9th
  - tenth 10th
last: last final bottom latter
# What may follow a place in a list.
listed: one option choice item entry please pls thanks in on not i then

numbers: zero one two three four five six seven eight nine ten eleven twelve
