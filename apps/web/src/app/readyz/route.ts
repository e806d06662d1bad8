import { handlers } from '@berth/server/handlers';

export const dynamic = 'force-dynamic';

export const GET = (): Response => handlers().ready();
