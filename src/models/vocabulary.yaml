# The words that fill in a look-up or a report. Which request a message is, the classifier decides. Model-written.

# Each value of a filter, with the ways to say it. The longest that fits is taken.
filters:
  priority:
    high: [high, highest, urgent, critical, important]
    medium: [medium, normal]
    low: [low, lowest]
  tier:
    premium: [premium, vip]
    standard: [standard]
    enterprise: [enterprise]
    basic: [basic]
    free: [free]
  ticket_status:
    unresolved:
      [
        open,
        unresolved,
        outstanding,
        pending,
        unsolved,
        ongoing,
        backlog,
        queue,
        not resolved,
        not closed,
        not solved,
      ]
    in_progress: [in progress]
    resolved: [resolved, closed, solved]
  customer_status:
    active: [active, enabled, enable, activate, reactivate, unsuspend, not disabled]
    disabled: [disabled, inactive, deactivated, suspended, disable, deactivate, suspend, not active]
  waiting_on:
    us:
      [
        waiting,
        waited,
        waits,
        waiting on us,
        waiting for us,
        unanswered,
        need attention,
        needs attention,
        need my attention,
        needs my attention,
        needs our attention,
      ]
    customer:
      [
        waiting on the customer,
        waiting on customer,
        waiting on customers,
        waiting for the customer,
        waiting for customers,
      ]
    snoozed: [snoozed]
  order:
    oldest: [oldest, earliest, longest]
    newest: [newest, latest, recent, most recent, last one]
    soonest_due:
      [
        may breach,
        might breach,
        about to breach,
        close to breaching,
        at risk,
        due soon,
        due next,
        pick up first,
        pick up next,
      ]
  deadline:
    missed:
      [
        overdue,
        late,
        past due,
        breach,
        breached,
        breaching,
        breaches,
        missed,
        miss,
        past deadline,
        past their deadline,
        past the deadline,
        past sla,
        past their sla,
        past its deadline,
        past its sla,
        out of sla,
      ]
  owner:
    nobody:
      [
        unassigned,
        unclaimed,
        unowned,
        not assigned,
        not claimed,
        not picked up,
        no owner,
        no assignee,
        without an owner,
        without owner,
        without an assignee,
        without assignee,
        nobody,
        no one,
      ]
    me:
      [
        my,
        mine,
        assigned to me,
        assigned to myself,
        owned by me,
        claimed by me,
        i own,
        i claimed,
        am i working on,
        i'm working on,
      ]
  extent:
    all: [all, every, history, full]
  news:
    wanted: [going on, happening, news, up with, latest on, latest with, update on, situation, overview]
  field:
    tier: [plan, tier, subscription]
    email: [email, e mail, mail]
    phone: [phone, telephone, mobile, cell]
    all: [details, info, information, profile, record, everything]

# A ticket on a subject may use any of its names.
subjects:
  - [sso, single sign on, saml]
  - [2fa, mfa, two factor]
  - [login, log in, logging in, sign in, signin]

words:
  # These have other meanings, so they count only where a filter or a date would stand.
  everyday:
    high highest low lowest medium normal critical important standard basic free late jan mar march april may
    june august sat sun mon wed
  before_filter: is are were only just still and or about any anything all show list priority tier plan
  before_date: in on during for of since from between
  # A date after these is one end of a period that has no other.
  before_limit: before after until till than

  ticket: ticket tickets case cases issue issues request requests
  customer: customer client account user cust
  customers: customers clients accounts users companies everyone anyone
  qualified: one ones priority priorities tier tiers plan plans escalations backlog
  back_reference: their theirs them they his her hers him he she
  negation: no not non without except excluding
  # Stop words that a report cannot leave out unremarked.
  condition: but before after until may might will

  # With the stop words, these add nothing to a look-up or a report. Any other word may.
  look_up: afternoon cheers else evening hiya meant moment morning sorry
    address assigned belong belonging bring called came change check claimed come contact created current data deadline
    deadlines detail display every fetch file filed find first full give go going history id ids lately let
    list logged look looking lookup more most name named new number only opened order out owns past picked
    previous pull raised recently records reply reported response retrieve right same search see set show sla
    slas sort sorted state status statuses submitted support things top u up update updates use view whats
    whose yet
  report:
    average break breakdown broken came chart come count counts down during files graph instead median metrics
    numbers over per plot received report signed split stats take takes time times total totals trend trends
    volume

  # These make the number before them an amount.
  unit:
    x time times second seconds sec secs minute minutes min mins hour hours hr hrs day days week weeks month
    months year years night nights wk wks mo mos yr yrs business working am pm percent dollar dollars euro
    euros pound pounds cents usd eur gbp bucks kb mb gb tb more other others people users seats licences
    licenses
  # Before these, a number counts nothing.
  linking:
    is was are were has have had does did can could should will would and or but to for from in on at about
    with by as need needs seems keeps got please pls thanks here now again still yet too also status details
    info history record ticket tickets open resolved
  any_one: a an another each every per
  this_one: this that same
  the_one: the my our your his her their
  before_id: show get find fetch see view check lookup up me update change disable enable m am of
