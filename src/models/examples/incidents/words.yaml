# Words for comparing reports of faults. Model-written. They are stemmed, so one form of each is enough.
# A line lists ways to say one thing, and is named by its first. An underscore joins the words of a phrase.

# What products of any trade do. Reports that name different ones are of different faults.
functions:
  - login logon signin log_in log_into log_on sign_in sign_into get_in locked_out logged_out signed_out authenticate auth sso saml okta single_sign_on entra azure_ad
  - signup sign_up register registration
  - export download
  - upload attach attachment
  - import
  - search lookup
  - webhook web_hook callback
  - email e_mail mail inbox newsletter
  - sms text_message texts
  - notification notify push_notification alert
  - payment pay checkout check_out card_payment
  - payout settlement withdrawal withdraw
  - sync synchronise synchronize
  - print printer printout
  - save autosave
  - delete remove
  - play playback player stream buffer
  - deploy deployment
  - launch startup start_up
  - scan scanner
  - filter

# Things that have several names, or that the examples use. Any word that is listed nowhere is a thing too.
things:
  - password passcode
  - 2fa mfa otp two_factor authenticator
  - booking reservation reserve appointment
  - invoice bill
  - order
  - parcel package shipment
  - card
  - transfer
  - refund
  - report analytics stats statistics
  - chart graph
  - photo picture image
  - video
  - calendar diary
  - cart basket
  - call phone_call dial
  - messages chat messaging
  - schedule rota roster
  - stock inventory
  - coupon voucher promo discount
  - tracking gps location
  - invite invitation
  - mobile phone_app

# Within a set, the lines exclude each other: a fault of one is not a fault of another.
variants:
  format: [csv, pdf, excel xlsx xls]
  region:
    - eu europe european emea germany france spain netherlands ireland frankfurt berlin paris amsterdam dublin
    - usa america american us_east us_west us_region us_office us_users us_customers us_login in_the_us
    - apac asia australia singapore japan sydney tokyo
  device: [ios iphone ipad, android]
  way_in: [sso saml okta single_sign_on entra azure_ad, password, 2fa mfa otp two_factor authenticator]

# Ways to fail, other than by not working at all. A report of one is not a report of plain failure.
flaws:
  - wrong incorrect inaccurate mismatch garbled corrupt scrambled swapped shifted miscalculated off_by
  - duplicate double dupe arriving_twice sent_twice showing_twice appear_twice two_copies
  - typo misspelled misaligned overlap cut_off blurry font colour color ugly cropped sideways upside_down translation column

# Ways into the whole service.
entrances:
  - api endpoint
  - website site dashboard portal console homepage web_app

# These name no thing, besides the words of the examples and the ordinary ones of the help search's thesaurus.
plain: >-
  went_wrong something_wrong something_is_wrong check_it_out go_wrong
  user staff employee colleague coworker client member patient student pupil guest tenant driver agent teacher parent
  shopper buyer visitor manager admin office branch store shop clinic school company business firm department
  data file record information info content entry list row link feature function option module view window form field
  process processing progress status state attempt request response reply connection network browser device computer
  tablet desktop safari edge bar box icon wheel circle spinning loading forever endless indefinitely eventually
  currently earlier lunchtime midday evening overnight approx roughly around about ago min mins hr hrs pm gmt cet est
  completely entirely literally basically absolutely instantly immediately repeatedly randomly intermittently
  borked busted kaput toast hosed knackered bust wonky flaky glitch bug buggy stall stalled sluggish silent quiet
  unexpected unknown invalid refuse denied failure fault exception redirect loop retry trigger generate create
  exist known definitely obviously anywhere anymore whatsoever multiple various different latest update version
  ugh omg wtf mate yo sir madam ya gone went got gets came going reaching hitting landing leaving land
  investigate identify monitor mitigate resolve affect impact partial intermittent
