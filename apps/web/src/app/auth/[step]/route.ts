import { handlers } from '@berth/server/handlers';

export const dynamic = 'force-dynamic';

export const GET = (request: Request): Promise<Response> => handlers().auth(request);
export const POST = GET;
