# Corrections of answers from examples/help-centre, in the form of saved-answer-wordings.yaml. All are model-written.

- question: How do I get a copy of my invoice?
  answer: They have moved to the Payments tab.
  same:
    [
      "where can I download our invoices?",
      "can you tell me where my receipts are",
      "how can I get last month's bill",
      "Our accountant needs the invoices. Where do I get them?",
      "how to download invoice",
    ]
  other:
    [
      "Can I get my invoice in euros?",
      "How do I change the address on my invoice?",
      "Why is my invoice higher this month?",
      "How do I pay my invoice?",
      "How do I get a copy of my contract?",
    ]
- question: How do I stop a scheduled report?
  answer: Switch it off with the clock at the top.
  same:
    [
      "how can I cancel a scheduled report",
      "how do i turn off a recurring report?",
      "Can I pause a scheduled report?",
      "hi, where do I delete a scheduled report? thanks",
      "I don't want the scheduled report any more, how do I stop it?",
    ]
  other:
    [
      "How do I schedule a report?",
      "How do I stop reminders?",
      "How do I edit a scheduled report?",
      "Why did my scheduled report stop?",
      "Who gets a scheduled report?",
    ]
- question: How do I turn on single sign-on?
  answer: Ask us, and we enable it for you.
  same:
    [
      "how do I set up SSO?",
      "how can we enable sso",
      "where do I configure single sign-on?",
      "We'd like to use SSO. How do we activate it?",
      "steps to set up SAML login?",
    ]
  other:
    [
      "How do I turn off single sign-on?",
      "Which plan has single sign-on?",
      "How much does SSO cost?",
      "How do I turn on two-factor login?",
      "single sign-on fails for one user",
    ]
- question: How do I upgrade my plan?
  answer: Press Upgrade at the top of any page.
  same:
    [
      "how can we upgrade?",
      "where do I upgrade our subscription",
      "how do I move to a higher plan?",
      "how do I upgrade to Premium?",
      "Hello, what's the way to upgrade the plan?",
    ]
  other:
    [
      "How do I downgrade my plan?",
      "How much is an upgrade?",
      "When does an upgrade start?",
      "How do I cancel my plan?",
      "How do I upgrade the app?",
    ]
- question: How do I change the VAT number on my invoices?
  answer: Write to our accounts team with the new one.
  same:
    [
      "where can I update our VAT number?",
      "how do i edit the vat id on an invoice",
      "Our VAT number is new. How do I change it?",
      "can I correct the VAT number on invoices?",
      "how do I add a VAT number to my invoices?",
    ]
  other:
    [
      "How do I change the address on my invoices?",
      "Do you charge VAT?",
      "What is your VAT number?",
      "How do I download my invoices?",
      "How do I change the currency on my invoices?",
    ]
- question: How can I invite my coworkers?
  answer: Share the joining link from People.
  same:
    [
      "how do I add users?",
      "how do we add a new team member",
      "where do I invite a teammate?",
      "We hired someone. How do I add them?",
      "how do I give a colleague access?",
    ]
  other:
    [
      "How can I remove my coworkers?",
      "How many coworkers can I invite?",
      "Who can invite people?",
      "How do I invite a client to an appointment?",
      "How do I resend an invitation?",
    ]
