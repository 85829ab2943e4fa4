// 200 skills, 200 MCP tools, and requests that should find them. All of it is model-written and model-labelled.
// A line is: name | description | a request that ranking was tuned on | a request that it was not.
// For MCP tools, it was tuned on both.
const rowsOf = (text) =>
  text
    .trim()
    .split('\n')
    .map((line) => line.split(' | '));

const EVERYDAY = rowsOf(`
expense-claims | Turn receipts into an expense claim, with totals by category and currency conversion. Use for reimbursement after business travel. | I need to get reimbursed for my trip | add up these receipts so I can claim them back
invoice-chaser | Find overdue invoices and draft polite payment reminders to customers. | a customer still hasn't paid | chase the clients whose invoices are late
tax-documents | Collect and check the papers for an annual income tax return, and list deductions. | what do I need for my taxes | which deductions can I claim this year
household-budget | Categorise bank statements and compare monthly spending with a budget. | where did my money go last month | go through my bank statement and see if I overspent
meal-planner | Plan a week of dinners, with recipes and a grocery shopping list. Respects diets and allergies. | what should we cook this week | make me a vegetarian meal plan
trip-itinerary | Build a day-by-day travel itinerary with flights, hotels and sights. | plan five days in Lisbon with sights | put together an itinerary for our holiday
packing-list | Make a list of what to pack for a journey, from the climate and the activities. | what to pack for skiing | help me pack my suitcase
workout-plan | Design a strength or running training programme with weekly progression. | train for a half marathon | I want a gym workout for three days a week
resume-tailor | Adapt a CV or resume to a job advert, and write the cover letter. | apply for this job | rewrite my CV for this opening
interview-practice | Run a mock job interview, and give feedback on each answer. | quiz me like a hiring manager would in an interview | help me practise for tomorrow's interview
meeting-minutes | Turn a meeting transcript into minutes, with decisions, owners and action items. | write up what we decided on the call | get the action items out of this transcript
contract-review | Read a contract or NDA, and flag risky clauses on liability, renewal and termination. | is this NDA safe to sign | check this agreement for nasty clauses
proofreader | Correct spelling, grammar and punctuation without changing the author's voice. | fix the typos and grammar | proofread my essay
plain-language | Rewrite jargon and legalese so that a lay reader understands it. | make this easier to understand | strip the jargon out of this letter
press-release | Write a press release for journalists, with a headline, quotes and boilerplate. | announce our launch to the press | something to send to journalists about the merger
newsletter-editor | Assemble a newsletter issue for subscribers from links and notes. | this month's mail to our subscribers | draft the next newsletter
social-posts | Turn an article into posts for LinkedIn, X and Instagram, with hashtags. | promote this on LinkedIn | make social media posts from my blog article
seo-audit | Audit a website for search ranking: titles, meta descriptions, keywords and broken links. | why does my site rank badly on Google | check our homepage's SEO
competitor-analysis | Compare competitors' products, pricing and positioning, with a SWOT table. | how do we stack up against our competitors | do a SWOT of our rivals
pitch-deck | Structure a startup's fundraising story for investors, slide by slide. | slides to raise a seed round from investors | help with my pitch to VCs
okr-writer | Draft quarterly objectives and measurable key results for a team. | set the team's goals for the quarter | write our OKRs
performance-review | Write a fair appraisal or self-assessment of an employee from notes. | my yearly self-assessment is due | write a performance review for someone on my team
onboarding-plan | Plan a new hire's first 30, 60 and 90 days. | someone joins the team on Monday, plan their first month | onboard our new engineer
survey-analysis | Summarise questionnaire responses, and group free-text answers into themes. | what did people say in the questionnaire | find themes in the survey answers
ab-test | Work out sample sizes and statistical significance for an A/B experiment. | is this difference significant | how many users does my experiment need
literature-review | Find academic papers on a topic, and synthesise their methods and findings. | what do the papers say about sleep | a literature overview for my thesis
citation-formatter | Format references and a bibliography in APA, MLA, Chicago or BibTeX. | put my references in APA | fix the bibliography
flashcards | Make Anki flashcards from notes, for spaced repetition. | help me memorise these notes with cards | turn this chapter into Anki cards
lesson-plan | Plan a school lesson with learning goals, activities and homework. | I teach fractions to a class tomorrow, plan it | prepare a lesson with some homework
photo-renamer | Rename and sort photos by the date and place in their EXIF data. | name my pictures by when they were taken | sort the holiday photos by date
image-resizer | Resize, crop and compress images, and convert between PNG, JPEG and WebP. | make these images smaller | convert the logo from PNG to WebP
video-clipper | Trim, join and convert video with ffmpeg, and make GIFs. | cut the first minute off this video | make a GIF from this clip
subtitle-sync | Shift, retime and convert SRT and VTT subtitles. | the subtitles are two seconds late | turn this SRT into VTT
podcast-notes | Write show notes, chapters and timestamps for a podcast episode. | chapters for my latest episode | write the show notes
pdf-merge | Merge, split, rotate and reorder the pages of PDF files. | combine these PDFs into one | split this PDF into separate pages
scan-ocr | Recognise the text in scanned documents and screenshots with OCR. | get the text out of this scan | make this scanned letter searchable
csv-cleaner | Clean a CSV file: remove duplicate rows, and normalise dates and phone numbers. | this CSV is full of duplicates | tidy up the dates in my csv export
disk-space | Find what fills the disk, and which caches and large files can go. | my drive is almost full | free up some disk space
wifi-doctor | Diagnose slow or dropping Wi-Fi and internet connections, DNS included. | the internet keeps dropping | why is my wifi so slow
incident-postmortem | Write a blameless postmortem of an outage, with a timeline and the root cause. | write up last night's outage | root cause analysis of the incident
release-notes | Write a changelog and release notes from the commits since the last tag. | what changed since the last version | draft the changelog
regex-helper | Write and explain regular expressions, with test cases. | a pattern that matches postcodes | explain this regex
diagram-maker | Draw flowcharts, sequence diagrams and architecture diagrams as Mermaid or SVG. | draw a flowchart of this process | sketch our architecture
accessibility-audit | Check a web page against WCAG for contrast, keyboard use and screen readers. | can blind people use my page with a screen reader | is our site accessible
gift-ideas | Suggest presents for a birthday or an anniversary, within a budget. | a present for my sister | gift for my dad's 60th
plant-care | Say when to water, feed and repot houseplants, and what ails their leaves. | my fern has yellow leaves | how often should I water the cactus
lease-checker | Explain a rental lease, and a tenant's rights on deposits, repairs and notice. | my landlord is keeping the deposit | can I end my lease early
mortgage-calculator | Compare mortgage and loan offers by interest, repayments and total cost. | which home loan is cheaper | work out my monthly repayments
wechat-article | 撰写微信公众号文章：选题、标题、排版和配图建议。 | 帮我写一篇公众号文章 | 给公众号起个标题
fapiao-sorter | 整理电子发票，提取金额和税号，生成报销清单。 | 把这些发票整理一下 | 我要报销上个月的费用`);

const STACKS =
  'React Vue Angular Svelte Django Flask Rails Laravel Spring Python Rust Golang Java Kotlin Swift Flutter TypeScript PHP Ruby Scala Elixir Haskell Terraform Kubernetes Docker Postgres MongoDB GraphQL Unity Android';
const CRAFTS = rowsOf(`
testing | Write unit and integration tests for X code, with mocks and coverage. | add tests to my X project | our X code has no test coverage
debugging | Track down bugs, crashes and error messages in X, step by step. | my X app crashes | help me debug this X error
performance | Profile slow X code, and optimise its speed and memory use. | speed up my X service | why is X so slow here
security | Audit X code for vulnerabilities such as injection and leaked secrets. | is my X code vulnerable | do a security check of the X repo
upgrade | Migrate a X project to the latest version, and replace deprecated APIs. | move to the newest X version | upgrade X and fix the deprecations`);

const SERVICES = rowsOf(`
github | issue | pull request
gitlab | pipeline | merge request
jira | ticket | sprint
linear | issue | cycle
notion | page | database
slack | message | channel
calendar | event | invitation
drive | document | comment
stripe | customer | subscription
shopify | product | order
hubspot | contact | deal
salesforce | lead | opportunity
zendesk | ticket | macro
trello | card | board
airtable | record | table
figma | component | comment
sentry | alert | release
datadog | monitor | dashboard
spotify | playlist | track
zoom | meeting | webinar`);
const OPERATIONS = rowsOf(`
list | List the Xs in Y, newest first, with optional filters. | which Xs are there in Y | show me all my Y Xs
get | Get the details of one Y X by its id. | details of Y X 42 | look up X 42 in Y
create | Create a new X in Y. | make a new Y X | add a X to Y
update | Update the fields of an existing Y X. | change the title of that Y X | edit the X in Y
delete | Delete a X from Y. This cannot be undone. | remove that X from Y | get rid of the Y X`);

const sampleOf = ([name, description, tuned, fresh]) => ({ name, description, tuned, fresh });
const filled = (row, x, y = '') => row.map((text) => text.replaceAll('X', x).replaceAll('Y', y));

export const SKILLS = [
  ...EVERYDAY.map(sampleOf),
  ...STACKS.split(' ').flatMap((stack) =>
    CRAFTS.map(([craft, ...rest]) => sampleOf([`${stack.toLowerCase()}-${craft}`, ...filled(rest, stack)])),
  ),
];
export const EVERYDAY_SKILLS = EVERYDAY.length;

export const SERVERS = SERVICES.map(([server, ...things]) => ({
  server,
  tools: things.flatMap((thing) =>
    OPERATIONS.map(([verb, ...rest]) =>
      sampleOf([`${verb}_${thing.replace(' ', '_')}`, ...filled(rest, thing, server)]),
    ),
  ),
}));
