import { handlers } from '@berth/server/handlers';

export const dynamic = 'force-dynamic';

export const GET = (request: Request): Promise<Response> => handlers().api(request);
export const POST = GET;
