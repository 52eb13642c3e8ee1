# Written after the rules were settled, in other trades and voices. Do not tune on it. All of it is model-written.
incidents:
  - kind: outage
    titles:
      - Ticketing site outage
      - Service down for all customers
    reports:
      - Box office here, we can't get the system up and doors open in an hour
      - your site's been throwing errors for 10 mins now
      - Is anyone else unable to reach the website?
      - "Hi there,\n\nAll of our event pages and the back office are returning a server error.\n\nThanks,\nLena Fischer\nOrpheum Theatre"
      - nothing's loading for me, are you down?
      - We are getting 504s across the board
      - The whole service appears to have gone offline
      - App says "unable to connect" on every device we own
      - Hey folks, seems like you're having some downtime?
      - Can't open a single page. Fans are tweeting at us.
      - It's completely down
      - Website unresponsive since approx 19:40
      - ur app is dead
      - Everything froze and now I just get an error screen
      - Our integration can't reach your API at all
      - pls help, entire system not working
    questions:
      - Is there an outage right now?
      - Any news on when you'll be back up?
    others:
      - Looks like it's back, thank you
      - How long was the outage on the 3rd?
      - Is 99.9% uptime part of our plan?
      - The seating chart won't load
      - Ticket sales are down on last year
      - I think our admin account has been compromised
      - I want the fees refunded for the night you were down
      - Nothing's wrong, I just have a question about seating
  - kind: outage
    titles:
      - "Major incident: platform down"
      - API unavailable
    reports:
      - None of our brokers can get into the platform, it doesn't even load
      - Good afternoon. Your system appears to be unavailable. Kindly advise.
      - "503s from every endpoint since 13:02Z"
      - The portal has been down for a quarter of an hour
      - we've got a blank screen across the whole office
      - is the service having problems? nothing will open
      - All requests hanging, then failing
      - I can't get to your site from work or from my mobile
      - Everything is broken!!!
      - The system went down in the middle of a quote
      - Servers not responding
      - Hello, the app does not work for any of my colleagues
    questions:
      - What's the status of the outage?
      - Are you aware of any issues at the moment?
    others:
      - All working here now
      - Will the platform be down during Saturday's upgrade?
      - The premium on this quote is miscalculated
      - My computer won't turn on
      - Where can I see your past incidents?
  - kind: import
    titles:
      - Imports stuck
      - Contact import failures
    reports:
      - My import has been at "processing" for two hours
      - Can't import our donor list, it errors straight away
      - Imports aren't completing today
      - The importer hangs on the last step
      - Hi, I've tried to import a spreadsheet three times and it never finishes. Gail
      - Every import fails, even your sample file
      - import broken?
      - We started an import at 9 and nothing has appeared
      - Importing contacts times out
    questions:
      - Any update on the stuck imports?
    others:
      - What format does the import need?
      - The import put surnames in the first name field
      - Exports are timing out
      - The import finished in the end
      - The whole site is down
  - kind: notifications
    titles:
      - Push notifications not delivered
    reports:
      - Our couriers aren't getting push notifications for new jobs
      - No notifications on anyone's phone since noon
      - Notifications have stopped coming through
      - Job alerts aren't arriving
      - push notifs are dead
      - I'm not being notified of new deliveries any more
      - Hi, notifications are showing up about 45 minutes late
      - None of the riders got a notification this shift
      - Are push notifications down?
    questions:
      - When will notifications be fixed?
    others:
      - How do I mute notifications at night?
      - The notification shows the wrong pickup address
      - I get too many notifications
      - Route planning is down
  - kind: results
    titles:
      - Lab results not loading
    reports:
      - We can't open any lab results
      - The results tab just spins for every animal
      - Lab results haven't come through since this morning
      - Blood results page gives an error
      - None of our vets can see lab results
      - Hello, results from the lab are not showing. Riverside Vets
      - lab results missing for all of today's patients
      - Clicking on a lab report does nothing
    questions:
      - Any news on the lab results problem?
    others:
      - How do I add a new lab?
      - This lab result is attached to the wrong dog
      - X-rays won't load
      - Can owners see lab results?
  - kind: charging
    titles:
      - Chargers offline
    reports:
      - All the chargers at our depot show offline
      - The charger won't start a session
      - None of your chargers are working at the retail park
      - Tried three chargers and each one says unavailable
      - Chargers aren't responding to the app
      - Our chargers dropped off the network at 5am
      - Can't get the charger to start, I'm on 4% battery
      - every charger on site is down
    questions:
      - When will the chargers be back?
    others:
      - Where's the nearest charger?
      - I was overcharged for my last session
      - The charger's screen is cracked
      - My home wifi is down
  - kind: checkout
    titles:
      - Checkout errors
      - Online payments failing
    reports:
      - Donors can't complete payment on our page
      - Checkout fails on the last step for everybody
      - Every payment attempt is erroring out
      - Hi, three supporters have told us their payments won't go through
      - The pay button just spins
      - We've had zero successful payments in the last hour
      - payments down??
      - People get "something went wrong" at checkout
      - Card payments are being rejected across all our campaigns
    questions:
      - Is the checkout issue fixed yet?
    others:
      - Can donors pay with PayPal?
      - A donor was charged twice
      - The checkout page has our old logo
      - My own card has expired
      - Payments are going through again
  - kind: codes
    titles:
      - "2FA codes not arriving"
    reports:
      - I'm not receiving my 2FA code
      - The two-factor codes aren't coming through for any of us
      - No OTP received, tried five times
      - Verification code never arrives so I can't log in
      - MFA codes have stopped arriving
      - Nobody in finance is getting their 2FA codes
      - Still waiting for the one-time code after ten minutes
      - "2fa is broken"
    questions:
      - Any ETA on the 2FA problem?
    others:
      - I lost the phone with my 2FA on it
      - How do I enable 2FA for everyone?
      - I got a 2FA code that I didn't ask for
      - I forgot my password
  - kind: builds
    titles:
      - Builds stuck in queue
    reports:
      - Builds have been queued for 40 minutes
      - None of our builds are starting
      - CI builds stuck on pending across all repos
      - My build never gets picked up
      - Is the build queue backed up?
      - All builds are hanging at "waiting for runner"
      - builds not running
      - We can't ship because no build will start
    questions:
      - any update on the build delays?
    others:
      - My build fails because of a lint error
      - How do I cache dependencies between builds?
      - Builds are running again
      - The logs page is blank
ordinary_days:
  - messages:
      - Can you reset my password please
      - I've locked myself out
      - Our treasurer can't remember her login
      - How do I import from Excel?
      - Can I undo an import?
      - The import skipped two rows
      - The thank-you letter has the wrong date
      - A donor wants a refund
      - Our fee went up without notice
      - I can't change the banner image
      - The gift aid report doesn't add up
      - The widget looks squashed on mobile
      - One donor says her card was declined
      - How do notifications work?
      - I want to close our account
      - The campaign total hasn't updated
      - I can't delete a test donation
      - Do you have an API?
      - The link in my invite is dead
      - Could somebody ring me?
  - messages:
      - My bike won't unlock
      - I was charged for a ride I didn't take
      - The app logged me out and I forgot my password
      - The brakes on bike 2291 are bad
      - My promo code was refused
      - I can't end my ride
      - Where can I park?
      - The map shows a bike that isn't there
      - My receipt has the wrong name
      - I left my bag in the basket
      - The battery died halfway
      - I can't add my new card
      - How do I pause my membership?
      - My account is suspended and I don't know why
      - The QR code is scratched off
      - It charged me twice
      - The app is in German
      - My ride history is missing a trip
      - I never got my referral credit
      - Is there a family plan?
  - messages:
      - My build fails on Node 22
      - Tests time out on one of our branches
      - How do I add a secret?
      - My SSH key is rejected
      - The badge shows failing when the build passed
      - I can't find the billing page
      - We hit our minutes limit
      - A teammate can't accept the invite
      - The YAML linter flags a valid file
      - Artifacts expire too soon
      - Can webhooks include the commit message?
      - I need to reset my 2FA
      - The dark theme hides the diff
      - Cache restore is slow for our monorepo
      - Our invoice needs a PO number
      - Was there an incident last Friday?
      - The CLI prints a deprecation warning
      - I get a 403 pushing an image
      - My scheduled job ran twice
      - Do you support ARM runners?
