# Everyday English for searching help pages. Model-written. Words are stemmed, so one form of each is enough.

# How people type, and how a page would write it. These are whole words, and are not stemmed.
shorthand:
  u: you
  ur: your
  r: are
  abt: about
  plz: please
  wat: what
  shud: should
  cud: could
  wud: would
  coz: because
  cuz: because
  dunno: do not know
  gotta: got to
  sth: something
  smth: something
  ppl: people
  acct: account
  pw: password
  pwd: password
  msg: message
  notif: notification
  notifs: notifications
  appt: appointment
  appts: appointments
  mins: minutes
  hrs: hours
  tmrw: tomorrow
  intl: international
  qty: quantity
  p&p: postage
  s&h: shipping
  t&cs: terms
  backed up: backup
  backing up: backup

# Words that can stand in for each other. A word may be in several lines; the lines do not chain.
synonyms:
  - mac macos osx macbook
  - add invite onboard
  - invite invitation
  - add create
  - add attach upload
  - remove delete erase wipe purge deactivate revoke
  - cancel cancellation terminate unsubscribe discontinue
  - stop disable pause deactivate suspend mute
  - exclude block ignore
  - enable activate
  - setup configure install enable
  - connect link integrate integration
  - connect reconnect
  - change update edit modify amend switch adjust correct rename
  - move transfer migrate
  - download export
  - reset recover recovery
  - send email mail
  - share public
  - member teammate colleague coworker user employee staff people person seat collaborator
  - admin administrator owner
  - role permission
  - company business organisation organization firm
  - customer client
  - workspace organisation organization
  - cost price pricing fee charge pay
  - pay payment
  - plan subscription tier package membership
  - invoice receipt bill
  - vat tax
  - refund reimburse reimbursement
  - discount coupon promo
  - voucher coupon
  - buy purchase order
  - yearly annual annually year
  - monthly month
  - weekly week
  - automatic automatically recurring auto
  - limit maximum max cap quota
  - expire expiry valid
  - login signin
  - signup register registration
  - password passcode
  - notification alert notify
  - appointment reservation
  - reply respond response answer
  - past old older previous earlier historical
  - immediately instantly instant
  - fast faster quicker express expedited
  - ship shipping deliver delivery postage dispatch
  - parcel package shipment order
  - international abroad overseas worldwide
  - exchange swap
  - warranty guarantee
  - item product goods
  - shop store
  - site website
  - stats statistics analytics data
  - visit visitor traffic
  - picture photo image avatar
  - phone telephone mobile
  - undo irreversible undone restore permanent
  - wash clean
  - 2fa mfa
  - token key credential
  - limit allowance
  - coat jacket
  - backpack rucksack
  - courier carrier
  - atm cashpoint
  - detergent soap
  - accountant bookkeeper
  - postcode zip
  - database db
  - certificate cert ssl https tls
  - note annotation comment
  - graph chart
  - embed iframe
  - agreement contract
  - duty customs tariff
  - replace replacement
  - rotate swap
  - unused unopened unworn
  - wide broad
  - spike surge peak
  - logout signout
  - request call
  - repair mend
  - statement transactions
  - staging preview sandbox
  - renew renewal extend
  - prove proof evidence
  - redeem spend
  - trial demo
  - deposit prepayment
  - instalment installment
  - payout settlement
  - payee recipient beneficiary
  - payslip paystub
  - salary wage payroll
  - dispute chargeback
  - loan borrow
  - basket cart
  - supplier vendor seller merchant
  - collect collection pickup
  - stock inventory
  - colour color
  - licence license
  - authorise authorize approve
  - personalise personalize customise customize
  - verify verification validate
  - authenticate authentication auth
  - sync synchronise synchronize
  - disconnect unlink unpair
  - merge combine
  - copy clone
  - folder directory
  - restart reboot
  - backup snapshot
  - deploy deployment publish
  - memory ram
  - storage disk
  - cache cached
  - retention retain kept
  - sms text
  - otp 2fa
  - spam junk
  - newsletter mailing
  - wifi wireless
  - broadband internet
  - router modem hub
  - laptop computer desktop pc
  - subtitle caption
  - book reserve
  - booking reservation
  - reschedule rebook postpone rearrange
  - luggage baggage suitcase
  - guest attendee participant
  - rent rental hire lease
  - tenant renter
  - car vehicle
  - doctor gp physician clinician
  - medicine medication prescription
  - course class lesson
  - teacher tutor instructor
  - student pupil learner
  - excess deductible
  - quote quotation estimate
  - loyalty reward
  - referral refer
  - complaint complain
  - review rating feedback
  - allergy allergen
  - language translation translate locale
  - temporary temporarily
  - minimum min
  - increase raise
  - reduce decrease lower

# The word on the left also finds those on the right, but not the reverse.
broader:
  saturday sunday: weekend
  monday tuesday wednesday thursday friday: weekly weekday
  christmas easter thanksgiving: holiday
  night overnight evening: hours
  okta entra onelogin auth0: saml sso
  visa mastercard amex: visa mastercard payment
  card: payment
  voucher certificate: card
  charity ngo: nonprofit
  school university student: education
  assistant contractor intern guy: member user
  cheaper: downgrade
  close: delete cancel hours
  open: hours
  cancel: delete stop
  stop: exclude cancel delete
  count record: track
  summary digest: report
  format: pdf csv json
  mode: theme
  howsoon: duration hours immediately
  frequency: daily weekly monthly
  regularly periodically: recurring automatic schedule
  follow trace: track
  unschedule: stop delete
  partner secretary receptionist trainee freelancer: member user
  germany france spain italy ireland netherlands sweden poland: eu europe international
  japan china india brazil mexico zealand: international
  live: realtime
  money: refund payment
  accept: take
  account: workspace
  reminder: notification
  install: add
  connect: add sync
  printer: print
  azure adfs ldap gsuite: saml sso
  prorate: rest remaining
  sla: reply response
  emergency critical: urgent clock
  cutoff deadline: hours duration
  post: ship
  receive: recipient
  snippet: script
  plugin extension: integration
  utc gmt: timezone
  reach contact: available
  covered: warranty
  gmail outlook icloud ical: calendar
  excel xlsx spreadsheet: csv pdf
  meeting: appointment event
  approve: review
  eligible qualify entitled: within
  boss: member user
  people staff employee: team recipient
  everyone everybody: workspace team
  usa america uk europe australia canada: international
  immediately instant: next minutes duration
  tomorrow: next
  late: after within
  compliant: compliance
  secure safe: security
  arrive: deliver delivery
  ticket: support request
  difference compare: plan versus vs
  sweater jumper shirt shoe jacket dress: item
  fix: correct edit
  lose: lost
  paid: pay
  sent: send
  bought: buy
  forgotten: forgot
  bin scrap ditch trash kill nuke axe dump: delete remove revoke cancel
  fire sack dismiss resign offboard: remove member
  hire recruit newcomer apprentice worker lad girl lady: member user employee team
  boss manager supervisor director: admin owner
  cheap expensive pricey dear afford budget: cost price plan
  cheaper reduction concession: discount price
  bill: charge pay payment
  paperwork document proof: invoice statement letter receipt
  figure metric: report stats
  ping warn nudge heads: notification alert notify
  fresh: new
  redo: reissue reconnect renew
  resend: send
  rebrand: change name domain
  revert rollback: restore backup
  backup: restore
  url: domain link address
  wipe: reset
  stolen misplaced nicked: lost
  voucher present: gift
  basket trolley: cart checkout
  cash banknote: atm withdrawal
  wire remit: transfer payment
  euro dollar yen: currency international eur usd
  foreign: international currency
  french german spanish italian dutch irish european portugal belgium austria denmark finland greece: eu europe international
  berlin paris madrid rome amsterdam dublin lisbon brussels vienna munich: eu europe international
  country: international
  post posted: delivery
  tight loose narrow baggy snug: size fit
  trainer sneaker sandal: shoe boot
  raincoat anorak: waterproof jacket
  laundry dirty smell stain: wash clean
  dryer: dry
  torn ripped cracked snapped leak: faulty defect warranty
  helpdesk: support
  oidc: openid
  wp: wordpress
  gig gigabyte terabyte space: gb storage
  repo: repository
  consent: cookie gdpr
  privacy: gdpr personal
  popup: banner
  hack compromise: security password
  scheduler timer: schedule cron
  throttle: limit rate
  debug: log error
  hide: exclude private
  iphone android ipad: phone mobile
  booking slot: appointment
  spend: limit
  try trial: test
  swap: change update
  kept: store keep retain
  forgot: reset
  quit leave: cancel
  spent: spend
  chose chosen: choose
  froze: freeze
  took taken: take
  # Money.
  cheapest priciest dearer dearest costly pricier: cost price plan
  overcharge surcharge commission markup: fee charge cost
  overspend: spend limit
  repay: refund
  reverse: refund undo cancel
  refundable nonrefundable: refund
  returnable: return
  expense: receipt invoice
  fund: money balance
  topup: add balance credit
  klarna afterpay clearpay: instalment
  bacs ach: transfer bank
  gst ein abn: vat tax
  quid buck: cost price
  commitment tied: cancel contract
  bookkeeping ledger: accounting accountant
  auditor cpa: accountant
  xero quickbooks sage freshbooks: accounting
  tap nfc: contactless
  withdraw: withdrawal cash
  record: statement history
  # Goods and travel.
  boot shoe trainer sneaker sandal slipper: footwear
  jacket coat shirt trouser jeans dress skirt sweater jumper fleece hoodie sock glove hat clothes: clothing apparel item
  torch headphone speaker charger camera television tv gadget: electronics device
  sofa couch chair wardrobe desk bed: furniture
  fridge freezer oven dishwasher kettle microwave: appliance
  dog cat puppy kitten: pet
  kid baby toddler infant son daughter: child children
  wheelchair: accessibility accessible
  vegan vegetarian gluten halal kosher: dietary
  plane: flight
  conditioner: softener
  waterproofing repellent: waterproof
  roomy roomier wider: room wide width
  bigger larger biggest largest: large maximum limit size
  smaller smallest: small minimum size
  quickest fastest speedy rush: express fast
  dhl fedex usps dpd evri: courier carrier delivery
  restock: stock
  preorder backorder: order stock
  send: ship deliver
  issue issued: reissue
  # Accounts and software.
  username: user login
  passphrase pin: password
  authenticator totp: 2fa
  otp 2fa mfa: code verification
  fingerprint faceid: biometric
  surname nickname: name
  ring dial: call phone
  inbox mailbox: email
  microsoft: outlook sso
  chrome firefox safari: browser
  padlock: ssl https certificate secure
  godaddy namecheap: registrar domain
  nameserver propagate propagation subdomain: dns domain
  filezilla winscp cyberduck: ftp sftp
  mysql postgres mariadb: database
  folder: file
  timeout: duration limit
  exceed: limit above over
  runout: expire limit
  goback: restore return revert
  nightly: night daily
  undo: revert unfreeze
  unblock unlock reactivate resume unpause: unfreeze enable restore
  onhold: freeze pause suspend
  lockedout: locked attempts login
  dst bst: daylight timezone
  gap: missing
  status progress whereabouts: track
  newer newest latest older: version
  disable: freeze block
  replace: rotate
  detergent soap: cleaner wash
  unwanted: cancel refund return
  rate: price cost fee
  domestic: local national
  generate: create
  restrict: limit
  physical: plastic paper
  oom: memory
  outofdate: old expire
  automate: automatic recurring schedule
  fit: size
  bump: upgrade increase change
  relocate: move
  street: address
  disappear vanish: stay lost
  guest: without
  leaver: remove member
  opt: unsubscribe consent
  encrypt: encryption security
  phishing scam: fraud security
  uptime downtime: status availability
  tutorial walkthrough: guide

# Phrases, and the word that each means. "howto", "duration" and the like are what a kind of question asks for.
# A bar separates alternatives, and a stop word may come between the words.
phrases:
  how much is|are|does|do|will|would|for|per|to: cost
  how expensive: cost
  how long|soon|quickly|fast: duration
  how much time: duration
  time frame: duration
  response|reply time: reply duration
  how many: limit
  good for: valid
  take effect: start
  kick in: start
  straight|right away: immediately
  at once: immediately
  any time: anytime
  how do|can|to|would|should: howto
  not find|locate|figure: howto
  log|sign in|into: login
  single sign on: sso
  sign up: signup
  set up: setup
  turn|switch off: disable
  turn|switch on: enable
  two factor|step authentication|verification|auth: 2fa
  time zone: timezone
  e mail: email
  email address: email
  bank statement: statement
  credit|debit card: card
  ad blocker: adblocker
  money back: refund
  get money: refund
  send|take|ship back: return
  get rid: remove
  kick|take out|off: remove
  kick|take someone out|off: remove member
  remove|delete someone|somebody: remove member
  add|invite someone|somebody: add member
  give|grant access: invite
  get|give|create him|her|them|someone account|login|seat: invite member
  bring|get onto|on team|board: invite member
  team member: member
  every|each day: daily
  every|each week: weekly
  every|each month: monthly
  every|each year: yearly
  24 7: "247"
  round|around clock: "247"
  what time zone: timezone
  what time do|does|are: hours
  how many minutes|hours|days|weeks: duration
  why: reason
  where: howto
  who: actor
  when will|do|does|can|is: howsoon
  how often|frequently: frequency
  come with: include
  team size|of: member
  how much more|extra: cost
  how big|large: limit size
  whats|what most|longest|biggest: limit
  mid month|year|cycle: anytime
  business partner: member
  where my order|parcel|package|delivery: track order
  something bought|ordered|purchased: item
  you support: offer
  it support: offer
  move|go|step|bump up: upgrade
  move|go|step|drop down: downgrade
  go|move|drop back down: downgrade
  back down: downgrade
  billing|payment history: past invoice
  new starter|hire|joiner|employee: member
  run out: runout
  read only: viewer
  pro rata: prorate
  cut off: cutoff
  working|business days: days
  google workspace|login: gsuite
  change|new password: reset password
  scroll down: scroll
  narrow|drill down: filter
  break down: breakdown
  azure ad: azure
  active directory: ldap
  get|getting two: twice
  hour|hours off|ahead|behind: wrong time
  off by: wrong
  out of date: outofdate
  get started: start
  last|this|next week|month|year: lately
  two times: twice
  two identical|copies: twice
  what time is|will: hours
  go over: exceed
  not remember: forgot
  not arrive|receive|get|got|come|came|show|appear|see|delivered: missing
  no email|mail: missing email
  not work|load|open: broken
  grey|gray out: greyed
  hook|link up: connect
  wind up|down: close
  shut down: close
  close down: close
  not go|went through: declined
  turned down: declined
  stop paying: cancel subscription
  paid|pay back: refund
  log|sign|logged|signed out: logout
  let someone|somebody|him|her go: remove member
  get back to: reply
  hear back: reply
  help desk: support
  customer service|care: support
  web|website address: domain
  cash machine: atm
  standing order: recurring scheduled payment
  start over: reset
  max|maxed out: limit
  go|roll back: goback
  how far back: duration past
  up front: advance
  price list: price
  lower|smaller|cheaper plan|tier|package: downgrade plan
  higher|bigger plan|tier|package: upgrade plan
  change mind: unwanted
  two of: twice
  carry on: keep
  work|find|figure out: find
  turn|turns|turned out|up: happen
  pop up|ups: popup
  one go: bulk
  not get|log|sign in|into: broken login
  not take|accept card|payment: declined payment
  knock back: declined
  not turn|show up: missing
  gave|give|given up: broken
  lock out: lockedout
  on hold: onhold
  call off: cancel
  cut off access: remove access
  shut|switch|turn it|them off: disable
  opt out: unsubscribe
  top up: topup
  take out cash|money: withdraw cash
  take|get cash out: withdraw cash
  set us|me back: cost
  pay for: cost
  free of charge: free
  pay extra|more: cost
  tied in|into: commitment
  notice period: cancel
  get it|them back: goback
  post|mail back: return
  pick up point: collect
  click and collect: collect
  sold out: stock
  look after: care
  fall|come|came|fell apart: defect
  wear and tear: wear
  you back up: backup
  back up my|our|the|your: backup
  summer|winter time: daylight
  clocks go|change forward|back: daylight
  bank holiday: holiday
  out of hours: hours
  hour|hours out|early|late: wrong time
  regular basis: regularly
  bank|account details: account number
  user name: username
  one time code|password|passcode: otp
  text message: sms
  face id: faceid
  wi fi: wifi
  dark mode: theme
  ex|former employee|colleague|staff|member: leaver
  drop|go|move|switch to basic|cheaper|free|lower|smaller: downgrade
  top|highest tier|plan|package: plan
  how much disk|space|storage: storage
  how long keep|store|hold|retain: duration kept
  how long do|will you keep|store|hold|retain: duration kept
  at same time: together
  two|several|many|multiple|all at once: together
  live chat: livechat

# What "not" stands for in a phrase.
negations: not nothing never cannot cant couldnt didnt doesnt dont hasnt havent isnt arent wasnt werent wont wouldnt stopped unable

# The kinds of fault, each named by its first word. A fix is offered only for the same kind.
faults:
  - broken broke fail failure stopped troubleshoot stuck quit died dies dead
  - missing disappeared vanished gone
  - twice duplicate dupe double repeated
  - wrong incorrect inaccurate mismatch
  - slow lag sluggish
  - error invalid
  - crash freeze frozen hang
  - blank empty
  - greyed grayed grey gray disabled
  - forgot forgotten
  - locked
  - declined rejected rejecting rejects refused refusing denied bounced
  - damaged faulty defective defect
  - late delayed
  - outage down offline

# Words with which a page brings up a fault in order to explain it.
conditions: if unless because

# Doing words that fit any subject, so a page that shares only these is about something else.
actions: add create rename adjust amend change update edit modify switch remove delete stop enable disable setup configure install send

# After one of these, a question tells of its circumstances: "the invoice for our auditor".
circumstances: for since because while when if so after before until till

# Words that point back at something said before.
pointers: it its that this those these them they their one ones

# A clause with one of these in its first two words asks something, with or without a question mark.
openers: how what where when which who why can could do does will would should any want need

# Common verbs, adjectives and nouns. They count for less than other words, since pages often put them another way.
ordinary: >-
  kept held stored sent given taken shown seen done found told left brought
  accept access achieve arrange assign attempt become begin believe call carry catch cause click complete consider
  contain continue deal decide depend describe end ensure expect feel figure fill finish fix follow grab hear hit hold
  join learn leave left manage matter mention mind miss move notice obtain open pull push reach read receive
  recommend remain remember request require run save seem select send sit sound stay submit suggest tap turn understand
  walk watch write wrote support sell hard easy simple difficult tricky straightforward best better worse bad big small
  large little high low full entire total actual latest recent early main normal usual regular typical general basic
  proper right correct exact clear ready necessary important useful annoying weird strange happy super quite pretty
  totally completely properly correctly directly easily simply manually separately recently suddenly constantly
  finally hopefully probably definitely obviously apparently honestly seriously often sometimes together across
  along ahead inside outside external internal whatever whenever wherever least less most plus whole half
  system app application tool software platform service product screen tab menu section place area spot side part
  people person folks boss mate end point moment minute hour day week month year period situation example result
  chance difference choice list copy version
  wife husband mum mom dad mother father brother sister son daughter kid child friend family neighbour dog cat
  birthday wedding trip vacation lunch dinner home house town job tonight tomorrow noon quarter
  monday tuesday wednesday thursday friday three four five six seven eight nine ten hundred thousand second third
  nag worry hate fancy embarrass panic afraid scared nervous confuse convince realise realize reckon fear struggle
  mess ruin wreck suit talk speak chat live sleep eat drive travel play meet borrow lend press land drop throw
  accident mistake oops ugh argh damn silly terrible awful huge tiny bunch couple load plenty fresh real official
  woman man gentleman aunt uncle nephew niece cousin grandma grandad girlfriend boyfriend flatmate roommate
  eleven twelve fifteen twenty thirty forty fifty dozen pair basis ages overall
  chase insist moan shout stress annoy frustrate upset sick tired fed mad crazy idiot nightmare pain
  stand stood sat ran saw knew thought felt spoke caught wore became began
  anytime filthy shiny massive sudden whoops
  middle halfway meantime meanwhile otherwise almost nearly far near away due ago everything nothing nobody none

# Words that say little of what a question is about. They help to choose a sentence, and no page needs them.
vague: >-
  howto howsoon reason actor lately extra additional affect wait till arrive multiple several enough anyway
  january february march april june july august september october november december
  advance silly dumb stupid trouble wish going yes yeah sure great good fine nice cool perfect awesome lovely morning afternoon
  quick question ask curious look check confirm clarify explain understand mean meant say said heard
  think guess suppose hope love prefer bother advise advice info information detail thing stuff bit little lot kind sort
  one two few more other another else same different difference between every everyone everybody somebody whole
  only even ever always anymore well then later soon first last next new current own exactly basically maybe
  usually normally roughly specific certain particular via per up out off over under around back away ago since without
  within before once long time times take make made go went come came put give bring let use using see view pop find show
  happen apply allow offer provide include handle set start choose pick enter button page option feature step process
  method policy rule window type amount id number somewhere anywhere yet instead rather either case
  available itself yourself ourselves youre whats theres lets etc anybody wouldnt shouldnt telling
