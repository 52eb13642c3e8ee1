-- The console's search. It needs no extension, and works the same under any locale.

-- A text's words, in lower case and without accents. In a script that has no spaces, each two neighbouring characters are a word.
-- Indexes hold its results, so a migration that changes it must rebuild them.
create function search_words(written text) returns tsvector language plpgsql immutable strict parallel safe cost 1000 as $$
declare
  -- Thai and Lao, Myanmar, Khmer, kana, Han, and Hangul, whose words carry their particles.
  unspaced constant text :=
    '[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u3007\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0003ffff]';
  -- The limit keeps any text within the megabyte that a tsvector may have.
  plain text collate "C" := left(written, 80000);
begin
  if octet_length(plain) > length(plain) then
    -- Accents, the vowel marks of Hebrew and Arabic, and what cannot be seen.
    plain := regexp_replace(normalize(plain, nfkd),
      '[\u00ad\u0300-\u036f\u0591-\u05bd\u05bf-\u05c7\u0640\u064b-\u065f\u0670\u200c-\u200f\u2060\ufe00-\ufe0f]+', '', 'g');
    -- Punctuation, symbols and emoji.
    plain := regexp_replace(left(normalize(plain, nfc), 80000),
      '[\u0080-\u00bf\u00d7\u00f7\u02b9-\u02ff\u0589\u05be\u060c\u061b\u061f\u06d4\u0964\u0965\u2000-\u2bff\u3000-\u3004\u3008-\u303f\u30fb\ufeff\ufffd\U0001f000-\U0001faff]+',
      ' ', 'g');
    -- Letters that do not decompose, and the capitals that lower() leaves alone under the C locale.
    if plain ~ '[\u00c0-\u02b8\u1e9e]' then
      plain := translate(plain, 'ØøŁłĐđÐðĦħıŦŧŊŋƏə', 'oollddddhhittnnee');
      plain := replace(replace(replace(replace(plain, 'ß', 'ss'), 'ẞ', 'ss'), 'Þ', 'th'), 'þ', 'th');
      plain := replace(replace(replace(replace(plain, 'Æ', 'ae'), 'æ', 'ae'), 'Œ', 'oe'), 'œ', 'oe');
    end if;
    if plain ~ '[\u0370-\u03ff]' then
      plain := translate(plain, 'ΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΤΥΦΧΨΩς', 'αβγδεζηθικλμνξοπρστυφχψωσ');
    end if;
    if plain ~ '[\u0400-\u04ff]' then
      plain := translate(plain, 'АБВГДЕЖЗИКЛМНОПРСТУФХЦЧШЩЪЫЬЭЮЯЂЄЅІЈЉЊЋЏҐҒҚҢҮҰҺӘӨ', 'абвгдежзиклмнопрстуфхцчшщъыьэюяђєѕіјљњћџґғқңүұһәө');
    end if;
    if plain ~ '[\u0531-\u0556]' then
      plain := translate(plain, 'ԱԲԳԴԵԶԷԸԹԺԻԼԽԾԿՀՁՂՃՄՅՆՇՈՉՊՋՌՍՎՏՐՑՒՓՔՕՖ', 'աբգդեզէըթժիլխծկհձղճմյնշոչպջռսվտրցւփքօֆ');
    end if;
    -- ABC becomes "A AB BC C".
    plain := regexp_replace(regexp_replace(plain, unspaced || '+', ' \& ', 'g'), unspaced, '\& \&', 'g');
  end if;
  plain := regexp_replace(lower(plain), '[\u0001-\u001f!-/:-@\[-`{-\u007f]+', ' ', 'g');
  return array_to_tsvector(array(select left(word, 40) from unnest(string_to_array(plain, ' ')) word where word <> ''));
end $$;

-- A phone number's groups, and its digits from each place on, so that it is found with or without its country's code.
create function phone_words(phone text) returns text language plpgsql immutable strict parallel safe as $$
declare
  digits constant text := left(regexp_replace(phone, '[^0-9]', '', 'g'), 20);
begin
  return phone || ' ' || array_to_string(array(select substr(digits, start) from generate_series(1, length(digits) - 6) start), ' ');
end $$;

-- An index cannot call array_to_string, whose result for some other types depends on settings.
create function tags_text(tags text[]) returns text language sql immutable strict parallel safe
  return array_to_string(tags, ' ');

create index customers_words on customers using gin (search_words(searchable(name, email, company, phone_words(phone), external_id)));
create index contacts_words on contacts using gin (search_words(searchable(name, email, null, phone_words(phone), external_id)));
create index customer_domains_words on customer_domains using gin (search_words(domain));
create index tickets_words on tickets using gin (search_words(issue));
create index tickets_tag_words on tickets using gin (search_words(tags_text(tags))) where tags <> '{}';
create index ticket_participants_words on ticket_participants using gin (search_words(person ->> 'name'));
-- Only what people wrote. The other events are the desk's own sentences.
create index ticket_events_words on ticket_events using gin (search_words(text)) where kind in ('comment', 'message', 'escalated');
-- A message's row is written three times. It is indexed with the last, so its acknowledgement does not wait for that.
create index inbox_words on inbox using gin (search_words(content ->> 'text')) where status <> 'pending' and conversation_id is not null;

create index on tickets (requester) where customer_id is not null and requester is not null;
create index on links (customer_id);
create index on conversations (started_by);
create index on conversations (split_part(key, '/', 1));
-- For telling which conversations are the direct chats of staff.
create index on turns (conversation_id) where report -> 'fromStaff' = 'true';

-- In each of these views, `words` is the expression of an index above.

-- src/customers: what finds an account.
create view customer_words as
  select id as customer_id, search_words(searchable(name, email, company, phone_words(phone), external_id)) as words from customers
  union all select customer_id, search_words(domain) from customer_domains;

-- src/customers: what finds a contact.
create view contact_words as
  select id as contact_id, search_words(searchable(name, email, null, phone_words(phone), external_id)) as words from contacts;

-- src/tickets: who asked in which conversation.
create view asker_words as
  select ticket_id, conversation_id, search_words(person ->> 'name') as words from ticket_participants;

-- src/tickets: the conversations in which a ticket was raised or followed up.
create view ticket_conversations as
  select id as ticket_id, customer_id, conversation_id from tickets where conversation_id is not null
  union all select t.id, t.customer_id, p.conversation_id from ticket_participants p join tickets t on t.id = p.ticket_id;
