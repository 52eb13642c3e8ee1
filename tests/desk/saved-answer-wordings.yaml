# Saved answers, each with other ways to ask its question and with questions that only look like it. All are model-written.

- question: Can I pay by bank transfer?
  answer: Yes, on yearly plans. Our bank details are on the quote.
  same:
    [
      do you accept bank transfers,
      "Is it possible to pay via bank transfer?",
      "We'd like to pay by bank transfer, is that ok?",
      can we pay with a wire transfer,
      "Hi! Is bank transfer a payment option?",
    ]
  other:
    [
      "Can I pay by PayPal?",
      "How long does a bank transfer take?",
      "Can I transfer my account to a colleague?",
      "Can I get a refund by bank transfer?",
      my bank transfer failed,
    ]
- question: How do I export my contacts to CSV?
  answer: Open Contacts, press the three dots and choose Export.
  same:
    [
      how can i download my contacts as a csv,
      "Is there a way to export contacts to CSV?",
      need to get a CSV export of our contacts,
      "where do I export the contact list to csv?",
      "How to exprot contacts to csv",
    ]
  other:
    [
      "How do I import my contacts from CSV?",
      "How do I export my invoices to CSV?",
      "How do I export my contacts to PDF?",
      "How do I delete my contacts?",
      "Why is my CSV export of contacts empty?",
    ]
- question: Hi, this is Sam. Is there an Android app?
  answer: Yes, it is in the Play Store.
  same:
    [
      "do you have an android app",
      "Is there an app for Android?",
      "can I use it on my Android phone?",
      "Where can I get the Android app?",
      "any android version?",
    ]
  other:
    [
      "Is there an iPhone app?",
      "Is there a desktop app?",
      the android app keeps crashing,
      "How much is the Android app?",
      "Does the Android app work offline?",
    ]
- question: How long is the free trial?
  answer: It lasts 21 days.
  same:
    [
      "how many days is the free trial",
      "How long does the trial last?",
      "what's the length of your free trial?",
      "For how long can I try it for free?",
      "hello, how long does your free trial run?",
    ]
  other:
    [
      "How do I start the free trial?",
      "Can I extend the free trial?",
      "Is there a free plan?",
      "How long is the contract?",
      "What happens after the free trial?",
    ]
- question: How do I change the account owner?
  answer: The present owner can do it under Settings, Ownership.
  same:
    [
      "how can we switch the account owner",
      "I need to change the owner of our account",
      "How do I transfer ownership of the account?",
      "Can the account owner be changed?",
      "Our founder left. How do we update the account owner?",
    ]
  other:
    [
      "Who is the account owner?",
      "How do I change the account name?",
      "How do I change the owner of a report?",
      "How do I delete the account?",
      "How do I contact the account owner?",
    ]
- question: Do you integrate with Salesforce?
  answer: Yes, on Premium and above.
  same:
    [
      "is there a salesforce integration",
      "Can I connect it to Salesforce?",
      "does it work with Salesforce?",
      "We use Salesforce. Do you integrate with it?",
      "can we link our Salesforce",
    ]
  other:
    [
      "Do you integrate with HubSpot?",
      "How do I remove the Salesforce integration?",
      the Salesforce integration is broken,
      "How much does the Salesforce integration cost?",
      "What do you integrate with?",
    ]
- question: What is the maximum file size for uploads?
  answer: Each file can be 250 MB.
  same:
    [
      "whats the max upload file size",
      "How big can an uploaded file be?",
      "Is there a size limit on file uploads?",
      "what is the file size limit for attachments?",
      "largest file I can upload?",
    ]
  other:
    [
      "What is the maximum number of users?",
      "What file types can I upload?",
      "How do I upload a file?",
      "What is the maximum file size for exports?",
      my file upload fails,
    ]
- question: I get error 502 when I log in
  answer: Clear the cookies for our site and sign in again.
  same:
    [
      "error 502 on login",
      "Getting a 502 error when signing in",
      "when I try to log in it shows error 502",
      "login gives me a 502",
      "I'm seeing error 502 at sign in, help",
    ]
  other:
    [
      "I get error 403 when I log in",
      "I get error 502 when I export",
      "How do I log in?",
      "I can't log in",
      "I get an error when I log in with SSO",
    ]
- question: Can I pause my subscription?
  answer: Yes, for up to three months, under Billing.
  same:
    [
      "is it possible to pause our subscription",
      "Can we suspend our plan for a while?",
      "how do I pause my plan",
      "can I put my subscription on hold?",
      "I'd like to pause my membership",
    ]
  other:
    [
      "Can I cancel my subscription?",
      "Can I pause notifications?",
      "Why was my subscription paused?",
      "How do I resume my subscription?",
      "Can I share my subscription?",
    ]
- question: How do I turn off the weekly summary email?
  answer: Untick Weekly summary under Notifications.
  same:
    [
      "how can I disable the weekly summary email",
      "stop sending me the weekly summary emails",
      "Can I switch off the weekly summary?",
      "how do i unsubscribe from the weekly summary email",
      "Where do I mute the weekly summary mail?",
    ]
  other:
    [
      "How do I turn on the weekly summary email?",
      "How do I turn off the daily summary email?",
      "When is the weekly summary email sent?",
      "I didn't get the weekly summary email",
      "How do I turn off all email?",
    ]
- question: Do you offer a student discount?
  answer: Students get half off with a university address.
  same:
    [
      "is there a discount for students?",
      "I'm a student, do I get a discount?",
      "any student discounts",
      "do students pay less?",
      "Do you have a promo for students?",
    ]
  other:
    [
      "Do you offer a teacher discount?",
      "Do you offer a volume discount?",
      "My student discount is not working",
      "Can students be admins?",
      "Do you offer discounts?",
    ]
- question: How long does a refund take?
  answer: Refunds reach you in 2 working days.
  same:
    [
      "how long do refunds take",
      "How soon will I get my refund?",
      "how many days until I get my money back?",
      "When will I receive the refund?",
      "what's the time frame for a refund",
    ]
  other:
    [
      "What is your refund policy?",
      "How do I request a refund?",
      "How long do I have to ask for a refund?",
      "How long does delivery take?",
      "I want a refund",
    ]
