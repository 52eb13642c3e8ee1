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
  - webhook web_hook callback webhook_notification payment_webhook
  - email e_mail mail outbox newsletter email_notification notification_email email_alert
  - sms text text_message text_reminder sms_notification sms_alert
  - notification notify push_notification alert
  - payment pay checkout check_out card_payment declined
  - payout settlement withdrawal withdraw paid_out
  - sync synchronise synchronize
  - print printer printout
  - save autosave
  - delete remove
  - play playback player stream buffer
  - deploy deployment
  - launch startup start_up app_crash app_is_crashing app_keeps_crashing app_closes app_quits app_wont_start
  - scan scanner
  - filter

# Things that have several names, or that the examples use. Any word that is listed nowhere is a thing too.
things:
  - password passcode
  - address email_address
  - 2fa mfa otp two_factor authenticator_app authenticator_code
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
  - tracking gps location map
  - invite invitation
  - mobile phone_app ios iphone ipad android

# Within a set, the lines exclude each other: a fault of one is not a fault of another.
variants:
  format: [csv, pdf, excel xlsx xls]
  region:
    - eu europe european emea germany france spain netherlands ireland frankfurt berlin paris amsterdam dublin
    - usa america american us_east us_west canada new_york california
    - apac asia australia singapore japan sydney tokyo
  device: [ios iphone ipad, android]
  way_in:
    [
      sso saml okta single_sign_on entra azure_ad,
      password,
      2fa mfa otp two_factor authenticator_app authenticator_code,
    ]

# Other firms' products. They are things, and exclude each other as variants do.
partners:
  - shopify
  - amazon
  - ebay
  - woocommerce
  - xero
  - quickbooks
  - salesforce
  - hubspot
  - slack
  - zapier
  - stripe
  - paypal
  - google gmail
  - outlook microsoft
  - zoom
  - whatsapp
  - facebook instagram

# Ways to fail, other than by not working at all. A report of one is not a report of plain failure.
flaws:
  - wrong incorrect inaccurate mismatch garbled corrupt scrambled miscalculated off_by
  - duplicate double dupe twice two_copies
  - 400 422
  - 401 403
  - "404"
  - 429 rate_limit
  - typo misspelled misaligned overlap cut_off blurry font colour color ugly cropped sideways upside_down translation column

# Names for the whole service.
wholes: api endpoint website site dashboard portal console homepage system service platform server software everything

# These name no thing, besides the words of the examples and the ordinary ones of the help search's thesaurus.
plain: >-
  paying_for always reception tried_twice failed_twice outgoing incoming outbound inbound itself event went_wrong something_wrong something_is_wrong check_it_out go_wrong
  although despite unless somebody everybody whatever older newer valid apply appear round stupid midnight
  nurse doctor rep cashier receptionist worker crew volunteer operator subscriber resident learner
  user staff employee colleague coworker client member patient student pupil guest tenant driver agent teacher parent
  shopper buyer visitor manager admin office branch store shop clinic school company business firm department
  data file record information info content entry list row link feature function option module view window form field
  process processing progress status state attempt request response reply connection network browser device computer
  tablet desktop safari edge bar box icon wheel circle spinning loading forever endless indefinitely eventually
  currently earlier lunchtime midday evening overnight approx roughly around about ago min mins hr hrs pm gmt cet est
  few couple handful dozen moment while awhile half quarter suddenly recently lately prod production err
  completely entirely literally basically absolutely instantly immediately repeatedly randomly intermittently
  broke borked busted kaput toast hosed knackered bust wonky flaky glitch bug buggy stall stalled sluggish silent quiet
  unexpected unknown invalid refuse denied failure fault exception redirect loop retry trigger generate create
  exist known definitely obviously anywhere anymore whatsoever multiple various different latest update version
  ur plz ugh omg wtf mate yo sir madam ya gone went got gets came going reaching hitting landing leaving land
  lots_of_calls are_reporting is_reporting reported_it is_calling are_calling nginx apache session room
  black grey gray red blue dark drag type paste swipe pick choose hover reload reopen retype reinstall reboot boot
  kick chuck dump jump skip spit flash flicker hung froze die bomb choke crawl trickle vanish cease halt refuse
  fetch render respond behave act function perform operate accept allow permit prevent confirm indicate state
  bring brought sent spent lost kept began become became seem sound suspect guess assume hope believe discover
  anybody nowhere somewhere elsewhere whole single total several numerous constant continuous permanent temporary
  serious severe critical major minor bizarre useless ridiculous hopeless impossible worldwide nationwide global
  remote local live fresh brand previous prior following upcoming daily nightly weekly monthly usual regular
  blackout meltdown glitch hiccup trouble difficulty disruption interruption fuss luck dice pm am oclock
  investigate identify monitor mitigate resolve affect impact partial intermittent
