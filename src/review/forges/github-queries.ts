const PAGE = "pageInfo { hasNextPage endCursor }";

const inRepository = (variables: string, selection: string): string =>
  `query($owner: String!, $name: String!${variables}) { repository(owner: $owner, name: $name) { ${selection} } }`;

const inPull = (selection: string): string =>
  inRepository(", $number: Int!, $endCursor: String", `pullRequest(number: $number) { ${selection} }`);

const checksAfter = (cursor: string): string => `commits(last: 1) { nodes { commit { oid statusCheckRollup {
  contexts(first: 100, after: ${cursor}) { ${PAGE} nodes {
    ... on CheckRun { name conclusion detailsUrl databaseId title summary }
    ... on StatusContext { context state targetUrl description }
  } }
} } } }`;

const PULL = `number url state headRefOid mergeCommit { oid } updatedAt totalCommentsCount ${checksAfter("null")}`;
const COMMENT = "id body url author { __typename login }";

/** One request for many pull requests, since asking for each would use up the hourly limit. */
export const pullsQuery = (numbers: readonly number[]): string =>
  inRepository("", numbers.map((number) => `pull${number}: pullRequest(number: ${number}) { ${PULL} }`).join("\n"));

export const QUERIES = {
  repository: inRepository("", "id"),
  pullId: inRepository(", $number: Int!", "pullRequest(number: $number) { id }"),
  find: inRepository(
    ", $headRefName: String!",
    `pullRequests(headRefName: $headRefName, first: 100, orderBy: { field: CREATED_AT, direction: DESC }) {
      nodes { number url state baseRefName isCrossRepository headRepository { nameWithOwner } }
    }`,
  ),
  checks: inPull(checksAfter("$endCursor")),
  talk: inPull(`page: comments(first: 100, after: $endCursor) { ${PAGE} nodes { ${COMMENT} } }`),
  reviews: inPull(
    `page: reviews(first: 100, after: $endCursor, states: [CHANGES_REQUESTED, COMMENTED]) {
      ${PAGE} nodes { ${COMMENT} authorCanPushToRepository }
    }`,
  ),
  threads: inPull(
    `page: reviewThreads(first: 50, after: $endCursor) { ${PAGE} nodes { id isResolved path line originalLine
      comments(last: 100) { nodes { ${COMMENT} pullRequestReview { state authorCanPushToRepository } } }
    } }`,
  ),
  issues: inRepository(
    ", $labels: [String!], $limit: Int!, $endCursor: String",
    `issues(states: OPEN, labels: $labels, first: $limit, after: $endCursor) {
      ${PAGE} nodes { number title body labels(first: 100) { nodes { name } } }
    }`,
  ),
  open: "mutation($input: CreatePullRequestInput!) { createPullRequest(input: $input) { pullRequest { number url } } }",
  edit: "mutation($input: UpdatePullRequestInput!) { updatePullRequest(input: $input) { clientMutationId } }",
  comment: "mutation($input: AddCommentInput!) { addComment(input: $input) { clientMutationId } }",
  reply: `mutation($input: AddPullRequestReviewThreadReplyInput!) {
    addPullRequestReviewThreadReply(input: $input) { clientMutationId }
  }`,
};
