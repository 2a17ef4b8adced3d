package dev.waybill.inventory;

import java.util.Collection;
import java.util.List;
import java.util.UUID;
import org.springframework.data.jpa.repository.JpaRepository;

interface InventoryRecordRepository extends JpaRepository<InventoryRecord, UUID> {

    List<InventoryRecord> findByOrderIdIn(Collection<UUID> orderIds);
}
