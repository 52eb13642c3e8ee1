# A second development set, in other trades and voices. The rules were mended on it. All of it is model-written.
incidents:
  - kind: outage
    titles:
      - Learning platform outage
      - Site not reachable
    reports:
      - Dear support, neither I nor my students are able to open the website this morning. Yours faithfully, R. Adeyemi
      - omg is it down?? i have an exam in 10 min
      - The whole school is getting an error page
      - We get "service temporarily unavailable" no matter what we click
      - cant get on at all
      - Your servers appear to be having a bad day, nothing responds
      - Hello, the platform is not opening since 20 minutes, please check
      - Half my class just got kicked off and now the site won't come back
      - It's all gone blank. Every course, every page.
      - Error 503 on the home page
      - Just checking whether you're down, since none of our teachers can reach you
      - the page keeps loading and loading and then says timed out, same on my phone
      - Total blackout here at Northfield Academy
      - Is the system offline? Three campuses are reporting it
      - App and website both dead
      - I think your site crashed
    questions:
      - Is there some sort of outage going on?
      - Any idea when the site will be up again?
    others:
      - Site's fine again, cheers
      - Was the platform down over the weekend? A student claims so
      - What availability do you commit to in the contract?
      - My wifi is down, can I do the quiz offline?
      - The quiz timer is broken
      - A stranger has been posting from my account
      - We were billed for 300 seats but have 200
      - No outage here, I only need a copy of the contract
  - kind: outage
    titles:
      - Warehouse system offline
      - Investigating 502 errors
    reports:
      - Whole warehouse is at a stop, system not responding
      - "502 Bad Gateway nginx"
      - None of the screens will load in Leeds or Doncaster
      - "Hi, we lost connection to your service at 06:12 and it hasn't returned.\n\nPiotr Nowak\nShift manager, Arden Logistics"
      - everything is timing out on us, trucks waiting at the dock
      - Are you lot down again?
      - All calls to your API fail with connection reset
      - We cannot work. The application does not start for nobody.
      - system's gone down mate
      - The web portal is inaccessible from all of our locations
      - I get a 502 when I open the picking list
      - Major problem, the entire system is unavailable
    questions:
      - Do you have an ETA for the outage?
      - are you guys having issues?
    others:
      - The barcode scanner in aisle 4 won't charge
      - Our conveyor is down, can I pause the orders?
      - Please send the RCA for Thursday's outage
      - We're up and running now
      - Pallet 502 is missing from the list
  - kind: upload
    titles:
      - Document uploads failing
      - Upload errors
    reports:
      - I can't upload anything to the case file
      - Uploads get to 99% and then fail
      - Attaching a document gives "something went wrong"
      - Good afternoon. None of our paralegals has been able to upload documents since 2pm. We have a filing deadline.
      - upload is broken
      - Every file I drag in fails to upload
      - Tried uploading a contract four times, no joy
      - The uploader just hangs
      - Is there a problem with uploads? Mine keep erroring
      - Files won't attach to matters today
    questions:
      - Any update on the upload issue?
      - Can we upload again yet?
    others:
      - What's the maximum upload size?
      - I uploaded the wrong document, can you remove it?
      - Downloads are failing
      - Uploaded scans come out upside down
      - Uploads work again
      - Nothing loads at all
  - kind: sms
    titles:
      - SMS reminders not sending
      - Text message delays
    reports:
      - Clients aren't getting their text reminders
      - No SMS has gone out from the salon today
      - Our texts are all stuck as queued
      - Three no-shows this morning and all say they never got the SMS
      - hiya, sms reminders dont seem to be sending x
      - Text messages to customers are failing
      - The SMS log shows undelivered for everything since 8
      - Reminder texts are going out hours late
      - Have the text messages stopped? Nobody's had one
    questions:
      - When will SMS be working again?
    others:
      - How much do extra SMS credits cost?
      - The SMS has the wrong salon name in it
      - Email reminders aren't sending
      - Can I turn off text reminders for one client?
      - We've run out of SMS credits
  - kind: video
    titles:
      - Video calls not connecting
    reports:
      - My video consultation won't connect
      - Patients are stuck on "connecting" and the call never starts
      - Video calls keep dropping after a few seconds
      - None of our therapists can start a video session
      - Black screen on every video call this afternoon
      - I can't join the call with my doctor
      - Video is down for our whole practice
      - Calls fail to connect, we've had to phone people instead
      - The video room won't open
    questions:
      - Is the video call problem being looked at?
    others:
      - How do I blur my background on a call?
      - Can someone call me?
      - My webcam is broken
      - The tutorial video has no subtitles
      - Prescriptions won't send
  - kind: payouts
    titles:
      - Payouts delayed
    reports:
      - Today's payout hasn't reached our bank
      - Our payout is still showing as pending, it's normally here by 7
      - No settlement this morning, what's going on?
      - Payouts seem to be stuck
      - Withdrawals are failing with a generic error
      - We haven't been paid out for Friday's sales
      - None of our sellers received their payouts
      - I can't withdraw my balance
      - payout late again
    questions:
      - any news on the delayed payouts?
    others:
      - How do I change my payout schedule?
      - The payout is £40 less than I expected
      - Customers can't pay by card
      - I entered the wrong bank details for my payout
      - The payout arrived, thanks
  - kind: doors
    titles:
      - Smart locks not responding
    reports:
      - None of the door locks respond to the app
      - Guests can't unlock their doors
      - All our locks are showing offline
      - The smart lock at flat 3 and flat 7 won't open remotely
      - Remote unlock just times out
      - Locks unreachable across all our properties
      - I've a guest stood outside and the lock isn't responding
      - Door codes aren't reaching the locks
    questions:
      - Any progress with the locks?
    others:
      - How do I change the battery in the lock?
      - I'm locked out of my account
      - The thermostat is offline
      - The lock arrived scratched
  - kind: timesheets
    titles:
      - Timesheets cannot be submitted
    reports:
      - I can't submit my timesheet
      - Timesheet submission fails with an error for the whole crew
      - The submit button on timesheets does nothing
      - Timesheets won't go through and payroll closes at 5
      - Hello, our contractors are unable to submit timesheets. Regards, Femi
      - timesheet page just spins
      - Getting error TS-209 on my timesheet
      - TS-209 every time I press submit
      - Nobody's timesheets are saving
    questions:
      - Are timesheets fixed yet?
    others:
      - I submitted my timesheet for the wrong week
      - How do I approve a timesheet?
      - I can't submit my expenses
      - Timesheet totals are rounded incorrectly
  - kind: login
    titles:
      - Members unable to sign in
      - Login outage
    reports:
      - Our members can't log in to book classes
      - Login just gives a spinning wheel
      - I put in my details and it throws me back to the sign in screen
      - Nobody at the front desk can log on
      - sign in is broken, tried on 2 phones
      - We're getting lots of calls from people who can't sign in
      - Authentication error for every user since 6am
      - Hi, is login down? I know my password is right
      - Unable to access my account, the login page errors out
      - All of our trainers have been logged out and cannot get back in
    questions:
      - Any update on the sign-in trouble?
    others:
      - I can't remember my password
      - My account's been locked after five tries
      - One member says she can't log in
      - How do I turn on two-factor login?
      - I got a login alert that wasn't me
      - Signed in fine now
  - kind: shop sync
    titles:
      - Shopify orders not syncing
    reports:
      - Orders from Shopify have stopped syncing
      - No new Shopify orders have come in since 11
      - The Shopify sync is stuck
      - Our Shopify integration isn't pulling orders
      - "Order sync is failing, last one was #10442"
      - Shopify connection shows an error and nothing is importing
      - hey, orders aren't syncing over from our store
      - Sync with Shopify has been down for an hour
    questions:
      - What's the latest on the Shopify sync?
    others:
      - Amazon orders aren't syncing
      - How often does Shopify sync?
      - My order hasn't been delivered
      - Do you integrate with Shopify Plus?
  - kind: printing
    titles:
      - Kitchen tickets not printing
    reports:
      - Nothing is printing in the kitchen
      - Orders aren't coming out of the kitchen printer
      - Printers stopped at both restaurants, middle of lunch service
      - Tickets won't print
      - Print jobs are all stuck in the queue
      - chef isn't getting any tickets
      - Our printers have all gone offline at once
      - We can't print dockets or receipts
    questions:
      - any eta on printing?
    others:
      - Which printers do you support?
      - The printer is out of paper, where do I buy rolls?
      - Tickets print in a tiny font
      - Any news on my ticket?
ordinary_days:
  - messages:
      - Forgot my password again, sorry
      - My son is locked out of his account
      - Need a password reset for a teacher
      - The quiz marked a right answer as wrong
      - I can't find my certificate
      - How do I upload a SCORM package?
      - Can students upload videos?
      - My upload was rejected for being too big
      - The gradebook sorts names oddly
      - We were invoiced twice for March
      - Please cancel our subscription
      - Lesson 4's video has no sound
      - The forum doesn't notify me of replies
      - I can't enrol in the chemistry course
      - The calendar shows the wrong time zone
      - Is there a student discount?
      - The progress bar is stuck at 90% for one pupil
      - I'd like to speak to someone
      - Can I print the register?
      - My name is spelt wrong
  - messages:
      - My card got swallowed by the machine
      - I don't recognise a payment to ACME
      - Transfer to my landlord hasn't arrived
      - I forgot my PIN
      - The app won't accept my selfie
      - My statement is missing a page
      - Why was I charged a fee?
      - My new card hasn't come
      - Contactless stopped working on my card
      - I can't add a payee
      - Face ID doesn't work since I changed phones
      - My direct debit bounced
      - How long do payouts take?
      - I need to change my address
      - The interest looks wrong
      - My account has been frozen
      - I was charged twice at the supermarket
      - My top-up failed
      - Can I use my card abroad?
      - The budget chart is empty
  - messages:
      - The boiler in flat 2 isn't working
      - My key fob has stopped working
      - I can't see my tenancy agreement
      - The rent amount is wrong on my portal
      - Our tenant can't log in
      - How do I add a property?
      - The inspection photos are out of order
      - The lift is broken again
      - I never received the welcome email
      - My reset email went to my old address
      - The landlord statement won't open on my tablet
      - Can tenants pay by card?
      - The e-signature link has expired
      - The map pin is in the wrong street
      - A contractor can't see his jobs
      - Please delete my data
      - The heating is off
      - Search doesn't find postcodes with spaces
      - It's not letting me
      - Something's not right with the deposit
