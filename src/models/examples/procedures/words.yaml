# Words for reading messages against an operator's procedures. Model-written.
# The expressions of a line can stand in for each other. Words are stemmed, "not" is any negation,
# and _ stands for up to three other words. An expression may be in several lines; the lines do not chain.

actions:
  - cancel, call _ off, scrap, scratch, stop, void, kill, axe, bin, ditch, drop, abort, withdraw, revoke, annul, nix, undo, terminate, discontinue, end, get rid, back out, pull out, pull the plug, not want, not need, no longer want, no longer need, not ship, not send, changed my mind, unsubscribe, quit
  - refund, reimburse, repay, money back, pay _ back, give _ back, get _ back, want _ back, have _ back, credit _ back, put _ back, reverse
  - return, send _ back, ship _ back, post _ back, mail _ back, bring _ back, take _ back, give _ back, rma
  - exchange, swap, replace, trade, switch
  - change, update, edit, modify, amend, alter, correct, fix, adjust, switch, swap, set, revise, redirect, reroute
  - reschedule, rebook, postpone, rearrange, move, shift, push, bump, defer, put _ back, bring _ forward, change, switch
  - transfer, move, hand _ over, reassign, port, wire, migrate
  - book, reserve, schedule, arrange, set up, make, organise, organize, fit _ in
  - delete, remove, erase, wipe, purge, close, shut, get rid, take _ off, deactivate, terminate, offboard, revoke, kick
  - freeze, block, lock, suspend, disable, deactivate, stop, bar, turn _ off, switch _ off, shut _ off
  - pause, suspend, freeze, on hold, hold, skip, snooze, take a break, break from
  - resume, unpause, restart, reactivate, reinstate, restore, unfreeze, unblock, unlock, turn _ back on, start _ again, reopen
  - activate, enable, turn _ on, switch _ on
  - reset, recover, regenerate, rotate, reissue, forgot, forgotten, not remember
  - resend, send, reissue, forward, copy, mail, issue
  - add, invite, include, put _ on, onboard, register, enrol, enroll, sign _ up
  - renew, extend, prolong, lengthen, more time, longer
  - refill, renew, repeat, reorder, top _ up, run out, ran out, running low
  - increase, raise, bump, lift, higher, boost, more, upgrade
  - reduce, decrease, lower, cut, fewer, downgrade
  - track, trace, locate, where is, wheres, where are, whereabouts, status
  - redeem, apply, use, cash in, claim
  - dispute, contest, challenge, appeal, chargeback
  - submit, report, file, log, give, lodge, record, enter
  - repair, fix, mend, service
  - pay, settle, clear

things:
  - order, purchase, bought, buy, preorder
  - parcel, package, shipment, delivery, order, box
  - item, product, goods, article, purchase, bought, order
  - delivery, deliver, shipping, ship, postal, mailing, dispatch, sent to
  - charge, bill, payment, pay, paid, debit, transaction, deduct, took _ money, take _ money, taken, took, money, amount, gone out, came out, come out, went out, went through, gone through
  - twice, duplicate, double, dupe, dup, two times, second time, more than once, two identical, two of the same, doubly, repeated, multiple times, three times, thrice
  - subscription, sub, membership, plan, contract
  - appointment, appt, booking, reservation, slot, visit, session, consultation, checkup
  - flight, trip, journey
  - room, stay, hotel
  - invoice, receipt, bill
  - card, visa, mastercard, amex
  - lost, lose, missing, misplaced, mislaid, not find, stolen, stole, nicked, pinched, theft, gone, vanished, disappeared
  - missing, not arrive, not come, not came, not receive, not turn up, not show up, not got, not deliver, no sign, lost
  - damaged, broken, broke, cracked, smashed, faulty, defective, dented, torn, shattered, crushed, not work
  - late, delayed, overdue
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

negations: not no never dont doesnt didnt cant cannot couldnt wont hasnt havent isnt arent wasnt werent

# They say nothing of what a message is about.
filler:
  customer someone placed meant mean said ill id ive lets yes yeah yep nope oops whoops wait quickly urgently
  immediately recent recently latest earlier morning afternoon evening tonight tomorrow entire kindly possibly
  accidentally mistake longer

# A value after one of these is the one that the writer does not mean.
rejecting: [not, isnt, wasnt, instead of, rather than, except, other than, never mind, forget, keep]

# These may stand between a value and the word that says what it is.
linking: is was be s no nr num number id ref reference code the my our a an of its it for with one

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
