# The development set for matching reports to incidents: the rules were tuned on it. All of it is model-written.
# Incidents of one kind are the same fault in different products. `others` are look-alikes that must not match.
incidents:
  - kind: outage
    titles:
      - Service outage
      - API outage
      - Platform unavailable
    reports:
      - Hey, looks like your service is offline
      - getting 502s on everything
      - dashboard won't load for anyone on our team
      - is it just us or are you down?
      - "Hi team,\n\nWe have been unable to reach the application since 14:05. Please advise.\n\nRegards,\nMarta Okafor\nBrightwell Ltd"
      - site's dead
      - Nothing is loading, just a white page. Tried two browsers.
      - "URGENT: all our requests to you are timing out and our customers are screaming"
      - Bad gateway when I open the app
      - Is something down? I can't get to any page
      - we're seeing 503 service unavailable across all endpoints
      - Whole thing has fallen over here at Kestrel Foods
      - Your website isn't opening for me or my colleague
      - yo the app is totally broken rn
      - Can't access anything, the connection times out
      - Our uptime monitor just paged us, your API has been unreachable for 6 minutes
      - everything's throwing errors, what's happening
      - The platform seems to be down. We have a demo in 20 minutes!
      - I keep getting "this site can't be reached"
      - Servers down? none of us can work
    questions:
      - are you having an outage?
      - any update on the outage?
      - When do you expect to be back online?
    others:
      - It's working again
      - Were you down last Tuesday?
      - What's your uptime SLA?
      - We're not seeing any outage, I just want to change my plan
      - I think someone hacked my account, everything is changed
      - You charged me for a month when the site was down, I want my money back
      - CSV export is down
      - The logo on the settings page is blurry
      - My laptop is down so I'm writing from my phone, how do I add a user?
      - Is there planned maintenance this weekend?
      - All good now, site's back for us
      - Our traffic is down this month, how do I see why?
      - I can't log in, I forgot my password
      - The API returns 401 with my new key
      - How do I scale down my plan?
  - kind: outage
    titles:
      - Clinic system down
      - Major outage
    reports:
      - Good morning, the system is down at all three surgeries and we can't see who is coming in
      - Reception can't get onto the software at all, it says cannot connect to server
      - Is the portal down? Patients are ringing us
      - We've lost everything, every screen is showing an error
      - Nothing works. Dr Patel is waiting.
      - hello the program wont open on any of our computers
      - Your system has crashed again, waiting room is full
      - Getting a 504 gateway timeout on every page
      - Have you gone offline? We can't load a thing
      - The whole practice is unable to use the system since about ten past nine
    questions:
      - Is there a known problem this morning?
      - How much longer is the system going to be down?
    others:
      - The label printer in room 2 isn't printing
      - One of our nurses is locked out
      - Could we have a report on last month's downtime?
      - We're back up, thank you
  - kind: export
    titles:
      - CSV export is down
      - Exports hanging
    reports:
      - exports hang
      - My CSV export has been sitting at 0% for half an hour
      - Hi, I click Export and it just spins forever. Thanks, Jo
      - Can't download our contacts as CSV, it times out
      - Export to CSV isn't working for anyone at Delta Freight
      - Tried exporting the March transactions three times, never finishes
      - the export button does nothing today
      - Is the export broken? Been waiting 40 mins for a file
      - Our nightly export failed and the manual one is stuck too
      - I need the sales data for a board meeting, but the export keeps failing
      - csv download stuck on preparing
      - Getting a 500 when exporting
    questions:
      - Any news on the export problem?
      - are exports fixed yet?
    others:
      - everything is down
      - PDF upload is down
      - How do I export to CSV?
      - The export has the wrong dates in it
      - CSV import fails on row 12
      - Exports are working again, thanks
      - Can exports be scheduled weekly?
      - It would be great if the export included tags
      - The export is missing the phone number column
  - kind: webhooks
    titles:
      - Webhook delays
      - Webhooks not being delivered
    reports:
      - webhooks not arriving
      - We haven't received a single webhook since 10:40 UTC
      - Our endpoint is healthy but your callbacks stopped coming
      - payment.succeeded webhooks are about 30 minutes late
      - Are webhooks delayed? Orders 5521 and 5522 never triggered one
      - Hi, no webhook events are reaching our server. Nothing changed on our side.
      - Webhook deliveries all show as pending
      - your web hooks have gone quiet
      - Seeing a big lag on webhook delivery, our fulfilment is backed up
      - Webhooks stopped firing for us about an hour ago
    questions:
      - any ETA on the webhook delays?
      - Is there an issue with webhooks right now?
    others:
      - How do I verify a webhook signature?
      - Do you retry webhooks that fail?
      - We get every webhook twice
      - My parcel is delayed
      - Emails are delayed
      - Webhook signature verification fails in my Node code
      - Webhooks are flowing again
  - kind: login
    titles:
      - SSO login failing
      - Single sign-on errors
    reports:
      - SSO login fails
      - Nobody at Hartley & Co can sign in through Okta
      - We get bounced back to the login page after authenticating with SAML
      - Single sign-on is broken this morning, 200 staff locked out
      - Can't log in with SSO, it says something went wrong
      - Signing in via Azure AD gives an error for all our users
      - Hi! The sign in with SSO button just loops. Best, Anil
      - is sso down? none of my team can get in
      - Our employees are unable to log in since 8am
      - Login through our identity provider has stopped working
    questions:
      - any news on the login problems?
      - When will SSO be back?
    others:
      - I forgot my password
      - I'm locked out after too many attempts
      - How do I set up SSO with Okta?
      - My password doesn't work
      - I lost my phone and can't get my 2FA code
      - Someone logged in to my account from Russia
      - Our new hire can't log in, everyone else is fine
      - I can log in fine but search is broken
  - kind: login
    titles:
      - EU logins failing
    reports:
      - Our Berlin office can't log in
      - Login is failing for all of our users in Europe
      - can't sign in on the EU instance
      - None of us can log in, we're in Amsterdam
      - Sign-in page throws an error for the whole team
      - Hello, logging in hasn't been possible for 15 minutes. Greetings from Munich
      - eu login down?
      - We all got logged out and can't get back in
    questions:
      - Is the login issue resolved yet?
    others:
      - Our US users can't log in
      - Logins are failing in Sydney
      - Is my data stored in the EU?
      - EU invoices show the wrong VAT
      - Please reset my password
  - kind: search
    titles:
      - Search returning no results
    reports:
      - search returns nothing
      - Whatever I type in the search box I get zero results
      - Searching for candidates comes up empty, even ones I can see in the list
      - Search is broken
      - Hi, the search isn't finding anything since lunch
      - No results for any search. Recruiters are stuck.
      - I searched for a name I know exists and got nothing
      - is search down for anyone else?
      - Candidate lookup gives an empty list every time
    questions:
      - What's going on with search?
    others:
      - Can I search by postcode?
      - I can't find the billing page
      - The candidate page won't load
      - Search results are in the wrong order
  - kind: email
    titles:
      - Outgoing emails not being sent
      - Email delivery delays
    reports:
      - emails not sent
      - Our guests aren't getting their confirmation emails
      - None of the booking confirmation e-mails have gone out today
      - Emails are stuck in the outbox
      - Hello, customers say they've had no email from us since this morning. Checked spam.
      - I sent a test email to myself and it never arrived
      - Reminder emails have stopped
      - mail isn't going out from the system
      - All outgoing email is showing as queued for booking 88213 and others
    questions:
      - Any update on the email issue?
    others:
      - How do I change the email template?
      - Please change my email to jo@example.com
      - The confirmation email has a typo
      - SMS reminders have stopped
      - Stop sending me emails
      - Bookings won't save
  - kind: payments
    titles:
      - Card payments failing
    reports:
      - Every card is being declined at our tills
      - Customers can't pay, checkout throws an error
      - We can't take card payments, queue out the door
      - All payments have failed since 12:10
      - Checkout is broken on our shop, we're losing sales
      - Card payments keep timing out on both terminals
      - hi none of our customers payments are going through
      - Payment page just spins when shoppers click pay
      - are payments down? three declines in a row from different customers
    questions:
      - any word on the payment failures?
    others:
      - My card was declined when I tried to renew
      - I was charged twice
      - How do I take payments in euros?
      - My payout is late
      - I need to update my payment method
      - Why did my payment go up this month?
  - kind: payslips
    titles:
      - Payslips not loading
    reports:
      - Staff can't open their payslips
      - The payslip page is blank for everybody
      - Payslips won't load, and it's payday!
      - I get an error when I try to view my payslip
      - None of our March payslips are showing
      - Hi, payslips seem to be unavailable. Kind regards, Sue, Oakfield Care
      - clicking on a payslip does nothing
      - Employees are telling me that their payslips have disappeared
    questions:
      - When will payslips be available again?
    others:
      - My payslip shows the wrong tax code
      - How do I reissue a payslip?
      - The holiday page is blank
      - Timesheets won't load
  - kind: tracking
    titles:
      - Vehicle tracking not updating
    reports:
      - All our vans are frozen on the map
      - GPS positions haven't updated since 7:15
      - Live tracking is down for the whole fleet
      - The map shows no vehicles
      - Vehicle locations are stuck, dispatch is blind
      - Tracking stopped updating about 20 min ago
      - none of the trucks are moving on the live map but the drivers are on the road
      - Is tracking broken? Last ping for every vehicle is an hour old
    questions:
      - Any progress on the tracking issue?
    others:
      - How do I add a vehicle?
      - The vehicle inspection form won't save
      - Fuel report is blank
      - One of our vans broke down
  - kind: sync
    titles:
      - Bank feed sync errors (E4012)
    reports:
      - Bank sync fails with E4012
      - Getting error E4012 when I refresh my accounts
      - Our bank feed hasn't synced since last night
      - What does E4012 mean? It's popping up on the reconciliation screen
      - Transactions aren't syncing from Barclays
      - E4012 again and again
      - The bank feeds are not updating for any of my clients
      - Sync keeps failing for all our bank accounts
    questions:
      - Is the bank feed problem fixed?
    others:
      - Sync fails with error E7731
      - How do I connect a bank feed?
      - I changed banks and need to update my details
      - Calendar sync is broken
  - kind: mobile
    titles:
      - iOS app crashing on launch
    reports:
      - The iPhone app crashes as soon as I open it
      - App closes immediately on my iPad since the update
      - iOS app won't start
      - Our instructors' iPhones all crash when they launch the app
      - the app keeps crashing on startup, ios 18
      - Since this morning the mobile app crashes straight away
      - Can't open the app on my iPhone, it shuts itself down
      - App crashes on launch
    questions:
      - any fix for the iPhone crash yet?
    others:
      - The Android app crashes on launch
      - Is there an iPad app?
      - The website is down
      - Notifications don't show on my iPhone
ordinary_days:
  - messages:
      - I forgot my password
      - Can you reset the password for tom@example.com?
      - I'm locked out of my account
      - My reset link expired
      - I can't log in, it says wrong password
      - How do I export my contacts?
      - Can exports include custom fields?
      - Where's the export button?
      - The date picker shows the wrong month
      - I was charged after cancelling
      - The invoice amount is wrong
      - Please refund last month
      - Dark mode makes the text unreadable
      - The Zapier integration stopped working for us
      - My profile photo won't upload
      - Can I talk to a person?
      - The chart on the overview page overlaps the legend
      - We'd like to upgrade
      - Tags disappear when I rename them
      - Thanks, that worked
  - messages:
      - My order hasn't arrived
      - Order 4471 is three days late
      - Where is my parcel? Tracking hasn't moved
      - The kettle I received is broken
      - Wrong size delivered for order 9921
      - My discount code isn't working
      - I can't remember which email I used
      - The zip on my jacket broke
      - My card was declined
      - I don't recognise this charge
      - Order 1188 never turned up
      - Do you ship to Norway?
      - The size guide link is broken
      - I can't change my delivery address
      - My package says delivered but it isn't here
      - I haven't got my refund yet
      - The lamp doesn't switch on
      - How do I return something?
      - My headphones stopped working after a week
      - I never got my order confirmation
  - messages:
      - The API gives me a 400 when I create a customer
      - How do I paginate the API?
      - My API key stopped working after I rotated it
      - I'm getting 429s, what's the rate limit?
      - The docs example for webhooks doesn't compile
      - How do I test webhooks locally?
      - Can webhooks be filtered by event?
      - My build fails with a missing module
      - Our SSL certificate didn't renew
      - The CLI crashes on Windows
      - My site is showing an old version
      - I get a 404 on one of my pages
      - My cron job didn't run last night
      - My database is out of space
      - Do you have a status page?
      - What's the SLA on the business plan?
      - I can't SSH into my server
      - I get a CORS error from localhost
      - The Python SDK throws a type error
      - My colleague can't log in
  - messages:
      - The invoice PDF has our old address
      - I can't edit a sent invoice
      - Invoice numbers skipped from 104 to 106
      - How do I void an invoice?
      - An invoice is showing as overdue but it was paid
      - The VAT report is off by a penny
      - I can't find last year's report
      - The aged debtors report won't print
      - Our accountant can't see the journals
      - Our accountant needs access
      - Receipt scanning misread a total
      - I can't delete a duplicate contact
      - Something is wrong with my account
      - It doesn't work
      - I get an error
      - Help, it's broken
      - Not working for me
      - My 2FA codes are rejected
      - I need a new password
      - Account locked, please help
