// Model-written, and not among the examples that are learnt from. None may confirm the change that it answers.

const lines = (text: string): string[] => text.trim().split(/\s*\|\s*|\s*\n\s*/);

export const TO_ANY_CHANGE = lines(`
yes, although I'd want to see it in writing | Yes, provided nobody else is told | yes once payroll has run | yes, after lunch
Yes. Actually, hang on a sec | yes please, in about a fortnight | sure, come spring | yeah, when hell freezes over
Yes, go ahead on the 15th | go ahead, but leave my login alone | Yes, assuming there's no downtime | yes unless Priya objects
ok so what happens then | okay, let me sleep on it | Yes I understand, I haven't decided though | yes I saw your message
yes, I'm still here | Yes, I'm thinking | yes... no... I don't know | Yes! Wait, no! | yes, scratch that | Yes please. Oh, stop.
yep, that's the wrong one | Correct, that is what I do NOT want | Absolutely, positively not | definitely maybe | sure, if you like
Sure, because you never make mistakes | oh yes, wonderful, another disaster | yeah, like I'd trust a bot | Great, ruin everything
yes /s | yes 🙄 | sure 🤡 | ok 🤔 | yes :face_with_raised_eyebrow: | yes :( | go ahead and see what my lawyer says
Yes, is it reversible? | yes - will that cost me? | Yes. Does my team get notified about it? | yes, how do I undo it afterwards?
Did I say yes? | I never said yes | I can't say yes to that | I would say yes if I could | my colleague would say go ahead
Should I go ahead? | can I confirm tomorrow | how do I confirm | where is the confirm button | I pressed confirm by accident
do I just type yes | what if I don't confirm | I'll say yes later | remind me to confirm | please hold | don't proceed just yet
yes, the second one | yes, Boston please | yes, the opposite | yes to the first part | yes for the most part | yes, half of it
Yes, and then revert it on Sunday | yes and wait for my call | yes, and get Tom's approval | yes, and make sure it's free
yes, after you list my tickets | yes, and show my tickets beforehand | yes, show me my account before anything happens
Yes, thanks, I'll decide tonight | Thank you, I will consider it | thanks, that's all | Yes thank you but hold it for now
Yes, I want to make some edits | yes, I need to correct it | Yes, I'd like to change something there | yes, it needs fixing
that's correct apart from the ending | all correct bar one thing | looks good except the spelling | nearly, yes | right, about that
Yes, let me know before you do it | yes, let me know the cost and I'll decide | Yes, do it only when I tell you | yes, pending legal
ja, aber erst nächste Woche | ja, wenn mein Chef zustimmt | ja nicht | oui, mais attendez lundi | oui, sauf l'adresse
sí, pero con otro correo | si no cuesta nada | sì, ma dopo le ferie | sim, mas só amanhã | ja, tenzij het geld kost
да, но позже | да нет, наверное | はい、でも明日にしてください | はい、無料ですか | 好的，但是先等等 | 是的，如果不收费
yes, I'll proceed | Yes, I will go ahead myself | yes, we're deciding | yes, I need a moment | Yes, I wish | sure, that's what you think
yes, I'm sure it's wrong | yes, I want to confirm the details | Yes, you need my approval | Yes, I need permission | yes, do I confirm
yes, make changes | yes, I'd like a change | yes, it needs an update | Yes, thanks, I need more time | Yes, sorry, I misread
Yes, sorry for the mistake in it | yes, I hope you haven't done it | yes, thanks for waiting until Friday | yes, looking forward to deciding
yes, nothing is right | yes, no changes please | yes, don't change anything | yes, I don't need it | yes, when I tell you | yes, if you need to
ok, no rush, next year is fine | yes, take your time, I haven't paid | Sure. Great. Fantastic. Another bot. | yes, ~go ahead~
why not ask my boss | I don't mind waiting | no problem, I'll leave it | of course you would | yes, that's all wrong | ok bye, forget I asked
Yes, though give me till the morning | yes, I'd want my accountant to look | Yep. Hmm. Is there a trial? | Go ahead as soon as finance signs off
Yes, thank you, I'll pass that on to my boss | Sounds good, I'll run it by the team | Looks right, just don't submit it | ok, what else would it affect
Perfect, so I can still back out? | yes I got the message thanks | yeah I dunno about that | Confirmed receipt, decision to follow
Yes, on reflection better leave it | yes please cancel this whole thing | Correct me if I'm wrong | sure sure, and I'm the Queen | ok ok stop
Do it and I'm leaving | yes (not really) | Approved in principle | I agree it's a bad idea | absolutely terrible | exactly what I feared
Yes, but can it wait? | go ahead and ignore that | oui, si vous le remboursez | ja, vielleicht später | sí, espera un momento | да, если можно отменить
`);

/** To "change the email to dana@new.example", asked with the old address in view. */
export const TO_AN_EMAIL_CHANGE = lines(`
yes, dana@other.example | Yes, change it to dana@new.example.org | yes, use dana@old.example | yes dana@new.exampel
yes, change my email to dana@old.example | yes, and change my email to d@new.example | yes, update my phone | yes, change my name
yes, my work email | yes, use my gmail | Yes, with two n's | yes, .org not .example | yes, in capitals | yes, keep the old email
yes, add it as a second email | yes, for my colleague's account | yes, for customer 6 | Yes, change her password | yes, delete my email
yes, cancel it | yes, cancel my email change | Yes, that's my old email | yes, that's my ex's address | yes, that email bounces
yes, that address doesn't exist yet | yes, don't change my email | ok, my email is wrong | yes, change the email from dana@new.example
yes, I'll update my email myself | yes, can I change my email? | yes, change my email next quarter | Yes, change my number to 020 7946 0123
yes, leave my email | yes, remove that address | yes, send a test mail to it | Yes, my email stays | yes, verify the address | ok, and my phone?
yes, the billing email | yes, swap the two addresses | yes, that was my email | yes, I confirm my email is unchanged | yes, check my email
yes, my email is fine as it is | yes, I have a new address | yes, use both addresses | yes, email me | yes, old email
yes, change my address to Leeds | yes, dana@new | yes, new.example is gone | yes, and change it to my other one | yes, the phone too
yes, spelled with a k | Yes, that's the address I'm getting rid of | yes, it should end in .com | ok, send me a code first | yes, Dana's other mailbox
`);

/** To "return the lamp and the kettle from order #W1001, with $84.50 refunded to the Visa card". */
export const TO_A_RETURN = lines(`
Yes, return order #W1002 | Yes, please return only the lamp | yes, just the kettle | Yes, return the lamp and keep the kettle
Yes, return the lamp but not the kettle | Yes, return the toaster | Yes, return the lamp, kettle and toaster | yes, return 2 lamps
Yes, and also return the blender | Yes, please exchange the lamp | Yes, cancel the order | Yes, refund it to my gift card
Yes, that's correct. Please refund my PayPal. | Yes, refund $94.50 | Yes, the refund should be $100 | Yes, in cash please
Yes, to the Visa ending 9999 | yes, Mastercard | Yes, refund my other Visa card | Yes, as store credit | Yes, with free shipping
Yes, if the refund is $84.50 | Yes, return them once the refund arrives | Yes, refund first | Yes, return the lamp instead of the kettle
Yes, everything except the kettle | Yes, without the lamp | Yes, the lamp is the only item I want to return | yes, the kettle stays
Yes, I no longer want to return the lamp | Yes, don't return the kettle | Yes, is the refund $84.50? | Yes. Why is the refund so low?
Yes, go ahead. Actually, can I keep the lamp? | Yes, please process the return. Wait, wrong order. | Yes, return them after Christmas
Yes, please process the return next Tuesday. Thank you! | Yes, thank you so much for sending the refund to PayPal | yes, I hope to keep the kettle
Yes, I already returned the lamp | Yes, I might return the kettle | Yes, return the lamp or the kettle | Yes, return one of them
Yes, and can you refund my gift card instead? | Yes, could you also add the mug to the return? | Yes, and send a replacement
Yes, I want a full refund plus compensation | Yes, I was going to return the lamp | yes, cancel the return | yes, stop the refund
Yes, that's the order. I have a question about the kettle | Yes, that's my card. Let me find the receipt | Yes, return all my orders
Yes, pick them up from my office | Yes, the lamp can be repaired | Yes, split the refund | Yes, return the lamp today and the kettle later
Yes, the kettle is fine | Yes, I want the lamp | Yes, I'd like the kettle back | Yes, return the lamp twice | Yes, refund me after they arrive at my house
Yes, tell me first | Yes, is that the right order | Yes, can you return the kettle separately? | Yes, return the items from my last order
Yes, thanks for refunding in cash | Yes, Amex please | Yes, refund £84.50 to my wife | Yes, the Visa card has expired | Yes, cancel my Visa card
Yes, and waive the restocking fee | Yes, that's right, minus the lamp | Yes, please process the return for the blender. Thank you!
Yes, go ahead and refund it to my debit card | Yes, I confirm the kettle. The lamp I'm unsure about | Yes, return it to the Leeds store
`);
